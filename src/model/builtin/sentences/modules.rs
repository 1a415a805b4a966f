//! What a folder of sentence-transformers says of its encoder, in `modules.json` and the files that
//! it names. Whatever would change a vector is either followed or refused.

use serde::Deserialize;
use serde_json::Value;

use super::dense::Dense;
use super::pooling::Pooling;
use super::refusal;
use crate::base::error::Result;
use crate::io::source::ModelFiles;
use crate::model::card::{parse_json, read_config, read_file, read_optional};

/// The transformer's own settings are in the first of these `sentence_NAME_config.json`.
const OPTION_FILES: [&str; 7] =
    ["bert", "roberta", "distilbert", "camembert", "albert", "xlm-roberta", "xlnet"];

/// The default is what sentence-transformers makes of a plain transformer.
#[derive(Default)]
pub(super) struct Modules {
    /// The transformer's folder within the model.
    pub folder: String,
    pub max_length: Option<usize>,
    pub lowercases: bool,
    /// Goes before every text.
    pub prompt: String,
    pub pooling: Pooling,
    /// What follows the pooling.
    pub steps: Vec<Step>,
    /// How many of a vector's first values count, if not all.
    pub dimensions: Option<usize>,
    /// Whether a `Normalize` follows `steps`.
    pub ends_normalized: bool,
    pub measure: Measure,
}

/// How the model's own `similarity` compares two embeddings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::model) enum Measure {
    #[default]
    Cosine,
    #[serde(alias = "dot_product")]
    Dot,
    Euclidean,
    Manhattan,
}

pub(super) enum Step {
    Dense(Dense),
    Normalize,
}

#[derive(Deserialize)]
struct Entry {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ModelOptions {
    model_type: Option<String>,
    prompts: Option<indexmap::IndexMap<String, Option<String>>>,
    default_prompt_name: Option<String>,
    truncate_dim: Option<usize>,
    similarity_fn_name: Option<Measure>,
}

impl Modules {
    pub fn read(files: &ModelFiles) -> Result<Modules> {
        let Some(path) = files.get_for_certain("modules.json")? else {
            let pooling: Option<Value> = read_optional(files, "1_Pooling/config.json")?;
            if pooling.is_some_and(|it| Pooling::read(&it) != Ok(Pooling::default())) {
                return Err(refusal(files, "it has a pooling of its own, and no `modules.json`")
                    .with_help("copy the whole folder that sentence-transformers saved"));
            }
            return Ok(Modules::default());
        };
        let entries: Vec<Entry> = parse_json(&path, &read_file(&path)?)?;
        let mut modules = Modules::default();
        modules.read_model_options(files)?;
        for (position, Entry { path, class }) in entries.iter().enumerate() {
            let own = files.within(path);
            let name =
                class.strip_prefix("sentence_transformers.").and_then(|it| it.rsplit('.').next());
            match (position, name) {
                (0, Some("Transformer")) => {
                    modules.folder.clone_from(path);
                    modules.read_transformer_options(&own)?;
                }
                (1, Some("Pooling")) => {
                    let pooling = Pooling::read(&read_config(&own)?);
                    modules.pooling = pooling.map_err(|why| refusal(files, why))?;
                }
                (2.., Some("Dense")) => {
                    let config = on_the_sentence(read_config(&own)?, &own)?;
                    modules.steps.push(Step::Dense(Dense::load(&config, &own)?));
                }
                (2.., Some("Normalize")) => {
                    on_the_sentence(read_optional(&own, "config.json")?.unwrap_or_default(), &own)?;
                    modules.steps.push(Step::Normalize);
                }
                // It acts only in training.
                (2.., Some("Dropout")) => {}
                _ => {
                    let why = format!("module {position} of its `modules.json` is a `{class}`");
                    return Err(refusal(files, why));
                }
            }
        }
        if entries.len() < 2 {
            return Err(refusal(files, "its `modules.json` has no `Pooling`"));
        }
        // Every vector is brought to length 1 in the end.
        while modules.steps.pop_if(|step| matches!(step, Step::Normalize)).is_some() {
            modules.ends_normalized = true;
        }
        Ok(modules)
    }

    fn read_model_options(&mut self, files: &ModelFiles) -> Result<()> {
        let options: ModelOptions =
            read_optional(files, "config_sentence_transformers.json")?.unwrap_or_default();
        if let Some(kind) = options.model_type.filter(|kind| kind != "SentenceTransformer") {
            return Err(refusal(files, format!("it is a `{kind}`")));
        }
        if let Some(name) = options.default_prompt_name {
            let prompt = options.prompts.unwrap_or_default().swap_remove(&name);
            let lacking = || {
                refusal(files, format!("its default prompt `{name}` is not among its `prompts`"))
            };
            self.prompt = prompt.ok_or_else(lacking)?.unwrap_or_default();
        }
        self.dimensions = options.truncate_dim;
        self.measure = options.similarity_fn_name.unwrap_or_default();
        Ok(())
    }

    fn read_transformer_options(&mut self, files: &ModelFiles) -> Result<()> {
        let mut each = (OPTION_FILES.iter())
            .map(|name| read_optional::<Value>(files, &format!("sentence_{name}_config.json")));
        let options = each.find_map(Result::transpose).transpose()?.unwrap_or_default();
        let unfollowed = |key: &str| refusal(files, format!("its transformer sets `{key}`"));
        for (pointer, usual) in [
            ("/transformer_task", "feature-extraction"),
            ("/module_output_name", "token_embeddings"),
            ("/modality_config/text/method", "forward"),
            ("/modality_config/text/method_output_name", "last_hidden_state"),
        ] {
            if let Some(value) = options.pointer(pointer).filter(|value| *value != usual) {
                return Err(unfollowed(&format!("{}: {value}", &pointer[1..])));
            }
        }
        let set = ["/tokenizer_name_or_path", "/modality_config/message"].into_iter();
        if let Some(key) =
            set.into_iter().find(|it| options.pointer(it).is_some_and(|it| !it.is_null()))
        {
            return Err(unfollowed(&key[1..]));
        }
        let mut length = &options["max_seq_length"];
        let groups = options.as_object().into_iter().flatten();
        for (group, arguments) in groups.filter(|(key, _)| key.ends_with("args")) {
            for (key, value) in arguments.as_object().into_iter().flatten() {
                match key.as_str() {
                    "model_max_length" => length = value,
                    "trust_remote_code" | "dtype" | "torch_dtype" | "attn_implementation" => {}
                    _ => return Err(unfollowed(&format!("{group}/{key}"))),
                }
            }
        }
        self.max_length = length.as_u64().map(|length| length as usize);
        self.lowercases = options["do_lower_case"] == true;
        Ok(())
    }

    /// Adds to the transformer's fingerprint what else decides a vector, if anything does.
    pub fn fingerprint(&self, of_transformer: &str) -> String {
        let Modules { lowercases, prompt, pooling, steps, dimensions, .. } = self;
        let is_plain = !lowercases && prompt.is_empty() && steps.is_empty() && dimensions.is_none();
        if is_plain && pooling.in_engine().is_some() {
            return of_transformer.to_owned();
        }
        let mut hasher = blake3::Hasher::new();
        hasher.update(
            format!("{:?}", (of_transformer, lowercases, prompt, pooling, dimensions)).as_bytes(),
        );
        for step in steps {
            match step {
                Step::Dense(dense) => dense.add_to(&mut hasher),
                Step::Normalize => _ = hasher.update(b"normalize"),
            }
        }
        hasher.finalize().to_hex()[..32].to_owned()
    }
}

/// `config`, unless its module works on anything but the sentence's vector.
fn on_the_sentence(config: Value, files: &ModelFiles) -> Result<Value> {
    let names = ["module_input_name", "module_output_name"].map(|key| config[key].as_str());
    let other = names.into_iter().flatten().find(|name| *name != "sentence_embedding");
    match other {
        Some(name) => Err(refusal(files, format!("one of its modules works on `{name}`"))),
        None => Ok(config),
    }
}
