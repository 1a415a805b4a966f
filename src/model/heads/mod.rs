//! What lies around a network, whichever back end computes it: inputs → tokens, and logits → an output.

mod answers;
mod entities;
mod sequence;
mod spans;
mod task;

pub(super) use sequence::SequenceHead;
pub(super) use spans::{SpanHead, SpanModel, TokenNetwork};
pub(super) use task::{
    check_adapter, check_checkpoint, check_task, check_usual_class, task_of, task_of_adapter,
};
