//! UNBUILT

use super::Files;
use crate::error::{Error, Result};
use crate::model::{Model, ModelInfo, Settings};

pub(super) fn open(_: &Files, _: ModelInfo, _: &Settings) -> Result<Box<dyn Model>> {
    Err(Error::model("UNBUILT"))
}
