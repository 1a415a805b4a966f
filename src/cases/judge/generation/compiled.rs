//! A regular expression and a JSON Schema. Each is saved as it was written, and compiled when
//! first used, so that opening saved results compiles none.

use std::fmt;
use std::sync::{Arc, OnceLock};

use boon::{CompileError, Compiler, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::text::excerpt;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Pattern {
    written: String,
    #[serde(skip)]
    regex: Arc<OnceLock<Option<Regex>>>,
}

impl Pattern {
    pub fn new(regex: Regex) -> Pattern {
        Pattern { written: regex.to_string(), regex: Arc::new(Some(regex).into()) }
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        let regex = self.regex.get_or_init(|| Regex::new(&self.written).ok());
        regex.as_ref().is_some_and(|regex| regex.is_match(text))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Pattern) -> bool {
        self.written == other.written
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

type Compiled = Result<(Schemas, SchemaIndex), String>;

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Schema {
    written: Arc<Value>,
    #[serde(skip)]
    compiled: Arc<OnceLock<Compiled>>,
}

impl Schema {
    /// The schema, or what is wrong with it.
    pub fn new(written: Value) -> Result<Schema, String> {
        let schema = Schema { written: Arc::new(written), compiled: Arc::default() };
        schema.compiled()?;
        Ok(schema)
    }

    fn compiled(&self) -> Result<&(Schemas, SchemaIndex), String> {
        self.compiled.get_or_init(|| compile(&self.written)).as_ref().map_err(String::clone)
    }

    /// Fails with the first way in which `value` does not fit.
    pub(super) fn validate(&self, value: &Value) -> Result<(), String> {
        let (schemas, index) = self.compiled()?;
        schemas.validate(value, *index).map_err(|error| first_cause(&error))
    }
}

fn compile(written: &Value) -> Compiled {
    const NAME: &str = "https://checklist.invalid/schema.json";
    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    // A loader that knows no scheme, so that a `$ref` reads no file and calls no server.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    compiler.enable_format_assertions();
    let added = compiler.add_resource(NAME, written.clone());
    let compiled = match added {
        Ok(()) => compiler.compile(NAME, &mut schemas),
        Err(error) => Err(error),
    };
    match compiled {
        Ok(index) => Ok((schemas, index)),
        Err(CompileError::ValidationError { src, .. }) => Err(first_cause(&src)),
        Err(CompileError::LoadUrlError { .. } | CompileError::UnsupportedUrlScheme { .. }) => {
            Err("it refers to another document; put that under `$defs`".to_owned())
        }
        Err(error) => Err(excerpt(&error.to_string().replace(NAME, ""))),
    }
}

fn first_cause(mut error: &ValidationError<'_, '_>) -> String {
    while let Some(cause) = error.causes.first() {
        error = cause;
    }
    match error.instance_location.to_string().as_str() {
        "" => excerpt(&error.kind),
        place => excerpt(&format!("at `{place}`, {}", error.kind)),
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Schema) -> bool {
        self.written == other.written
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.fmt(f)
    }
}
