//! Built-in inference.
