//! How much work a `perturb:` asks for, known before any of it is built.

use crate::base::error::Result;
use crate::io::source::limits;
use crate::io::yaml::Node;

/// Fails if `node` has too many steps or too deep chains. `field` is the test's choice of `fields`.
pub(super) fn check(node: &Node, field: Option<&Node>, fields: usize) -> Result<()> {
    let (steps, chains) = measure(node, fields);
    let steps = steps.saturating_mul(copies(field, fields));
    (limits::STEPS.check(steps, "this perturbation has more steps"))
        .and_then(|()| limits::CHAIN_DEPTH.check(chains, "chains lie inside chains deeper"))
        .map_err(|error| error.at(&node.location))
}

/// The steps that `node` is built into, and the chains on its longest way in.
fn measure(node: &Node, fields: usize) -> (usize, usize) {
    let together = |items: &[Node]| {
        let each = items.iter().map(|item| measure(item, fields));
        each.fold((0_usize, 0), |all, one| (all.0.saturating_add(one.0), all.1.max(one.1)))
    };
    if let Some(items) = node.as_list() {
        let (steps, chains) = together(items);
        return (steps, chains + usize::from(items.len() > 1));
    }
    let (steps, chains) = node.get("any").and_then(Node::as_list).map_or((1, 0), together);
    let own_field = node.as_map().into_iter().flatten().find_map(|(_, value)| value.get("field"));
    (steps.saturating_mul(copies(own_field.or(node.get("field")), fields)), chains)
}

/// `field: each` builds its perturbation once for each field.
fn copies(field: Option<&Node>, fields: usize) -> usize {
    if field.and_then(Node::as_text) == Some("each") { fields.max(1) } else { 1 }
}
