//! Input and output: files, the hub, servers and child processes, and the YAML and tables in them.

pub mod data;
pub mod source;
pub mod training;
pub mod yaml;
