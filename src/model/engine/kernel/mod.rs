//! The arithmetic, for each instruction set. All of the crate's `unsafe` is in this module.
#![allow(unsafe_code)]

mod buffer;
mod finish;
mod matrix;
mod pack;
mod product;
mod rows;
#[cfg(test)]
mod tests;
mod tile;
#[cfg(target_arch = "x86_64")]
mod x86;

use rten_simd::SimdOp;
use rten_simd::isa::GenericIsa;

pub(super) use self::buffer::Buffer;
pub(crate) use self::finish::Activation;
pub(super) use self::finish::Store;
pub(super) use self::matrix::{Rows, RowsMut, nth};
pub(super) use self::pack::{Operand, Weights};
pub(super) use self::rows::Norm;
use crate::base::error::{Error, Result};

/// The environment variable that forces a kernel.
const VARIABLE: &str = "CHECKLIST_KERNEL";

/// How the factors of a matrix product are stored. Everything else is always f32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Format {
    F32,
    /// Each row as 16-bit integers and one scale.
    I16,
}

/// An instruction set. Only [`Kernel::available`] makes one, so holding it proves that this CPU
/// has those instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernel {
    set: Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    Portable,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Set),
}

impl Kernel {
    /// The kernels that this CPU can run, best first.
    pub fn available() -> Vec<Kernel> {
        let mut sets = vec![Set::Portable];
        #[cfg(target_arch = "aarch64")]
        sets.insert(0, Set::Neon);
        #[cfg(target_arch = "x86_64")]
        sets.splice(0..0, x86::Set::available().map(Set::X86));
        sets.into_iter().map(|set| Kernel { set }).collect()
    }

    /// The best kernel, or the one that `CHECKLIST_KERNEL` names.
    pub fn choose() -> Result<Kernel> {
        let available = Kernel::available();
        let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
            return Ok(available[0]);
        };
        let named = available.iter().find(|kernel| name.eq_ignore_ascii_case(kernel.name()));
        named.copied().ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|kernel| kernel.name()).collect();
            Error::input(format!("{VARIABLE} is `{}`, which this CPU cannot run", name.display()))
                .with_help(format!("unset it, or use one of: {}", names.join(", ")))
        })
    }

    fn name(self) -> &'static str {
        match self.set {
            Set::Portable => "portable",
            #[cfg(target_arch = "aarch64")]
            Set::Neon => "neon",
            #[cfg(target_arch = "x86_64")]
            Set::X86(set) => set.name(),
        }
    }

    /// Whether there is a product in [`Format::I16`]. There is one only where it beats f32.
    pub fn has_i16(self) -> bool {
        match self.set {
            #[cfg(target_arch = "x86_64")]
            Set::X86(set) => set.has_i16(),
            _ => false,
        }
    }

    /// Runs `op` with this kernel's vectors.
    #[inline]
    fn run<Op: SimdOp>(self, op: Op) -> Op::Output {
        match self.set {
            Set::Portable => op.eval(GenericIsa::new()),
            #[cfg(target_arch = "aarch64")]
            Set::Neon => op.dispatch(),
            #[cfg(target_arch = "x86_64")]
            Set::X86(set) => set.run(op),
        }
    }
}
