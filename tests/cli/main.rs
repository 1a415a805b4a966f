//! The binary, driven as a user would. These tests need no network and no data from elsewhere.

mod backends;
mod backends_on_servers;
mod cache;
mod commands;
mod compare;
mod engine;
mod errors;
mod expansion;
mod files;
mod formats;
mod gates;
mod html;
mod hub;
mod packs;
mod perturbations;
mod report;
mod support;
mod tiny_model;
mod verdicts;
mod why;
mod words;
