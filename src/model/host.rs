//! A function of the program that embeds this library, as a model.

use std::fmt;
use std::sync::Arc;

use crate::base::order::Order;

/// From a JSON list of inputs to a JSON list of answers; to nothing, once the work is cancelled.
pub(super) type Call = dyn Fn(String) -> Option<String> + Send + Sync;

/// What stands in for the file of a `python:` spec.
#[derive(Clone)]
pub(crate) struct Host {
    /// The lists that may name the function's columns, the likeliest first.
    pub orders: Vec<Order>,
    pub call: Arc<Call>,
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("orders", &self.orders).finish_non_exhaustive()
    }
}
