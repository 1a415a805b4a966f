//! The binary, driven as a user would. These tests need no network and no data from elsewhere.

mod answers;
mod authoring;
mod backends;
mod backends_on_servers;
mod cache;
mod commands;
mod compare;
mod engine;
mod errors;
mod eval;
mod expansion;
mod explore;
#[path = "../../src/source/server/fake.rs"]
mod fake;
mod fetch;
mod files;
mod formats;
mod gates;
mod generation;
mod html;
mod hub;
mod masks;
mod nesting;
mod neural;
mod own_code;
mod packs;
mod perturbations;
mod report;
mod support;
mod tiny_model;
mod token_models;
mod train;
mod triage;
mod verdicts;
mod why;
mod words;
