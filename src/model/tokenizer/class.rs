//! What the class that transformers would load makes of `tokenizer_config.json`.

use serde_json::Value;
use tokenizers::normalizers::{BertNormalizer, NormalizerWrapper};
use tokenizers::pre_tokenizers::PreTokenizerWrapper;
use tokenizers::{
    NormalizedString, Normalizer, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer,
    Tokenizer,
};

pub(super) struct Class<'a> {
    options: &'a Value,
    /// Its [`family`], if a file names it.
    name: Option<&'a str>,
    model_type: Option<&'a str>,
}

/// What became of the options that differ from `tokenizer.json`.
#[derive(PartialEq, Eq)]
pub(super) enum Amendment {
    Needless,
    Made,
    Ignored,
}

pub(super) fn family(class: &str) -> &str {
    class.trim_end_matches("Fast").trim_end_matches("Tokenizer")
}

impl<'a> Class<'a> {
    /// `config` is the model's `config.json`.
    pub fn of(options: &'a Value, config: &'a Value) -> Class<'a> {
        let name = options["tokenizer_class"].as_str().or(config["tokenizer_class"].as_str());
        Class { options, name: name.map(family), model_type: config["model_type"].as_str() }
    }

    /// Whether it has one of these `names`; with no name, whether it is that of this `model_type`.
    fn is(&self, names: &[&str], model_type: &str) -> bool {
        self.name.map_or(self.model_type == Some(model_type), |name| names.contains(&name))
    }

    /// Whether it marks the second text of a pair, where `model_input_names` does not say. In
    /// transformers 5 only these do; a generic `PreTrainedTokenizerFast` does not.
    pub fn gives_types(&self) -> bool {
        const CLASSES: &[&str] = &[
            "Bert",
            "Canine",
            "ConvBert",
            "Deberta",
            "DebertaV2",
            "Electra",
            "FNet",
            "LayoutLM",
            "MobileBert",
            "SqueezeBert",
        ];
        const MODEL_TYPES: &[&str] = &[
            "bert",
            "canine",
            "convbert",
            "deberta",
            "deberta-v2",
            "electra",
            "ernie",
            "fnet",
            "layoutlm",
            "megatron-bert",
            "mobilebert",
            "nomic_bert",
            "squeezebert",
        ];
        match self.name {
            Some(name) => CLASSES.contains(&name),
            // With neither, the network's own inputs decide.
            None => self.model_type.is_none_or(|kind| MODEL_TYPES.contains(&kind)),
        }
    }

    /// The classes of BERT and RoBERTa build their first steps from the options. A generic one takes
    /// `tokenizer.json` as it is.
    pub fn amend(&self, tokenizer: &mut Tokenizer) -> tokenizers::Result<Amendment> {
        let flag = |key: &str, old: bool| self.options[key].as_bool().unwrap_or(old);
        let (mut normalizer, mut splitter) = (None, None);
        if let Some(&NormalizerWrapper::BertNormalizer(old)) = tokenizer.get_normalizer() {
            let saved = (old.handle_chinese_chars, old.strip_accents, old.lowercase);
            let stated @ (chinese, accents, lowercase) = (
                flag("tokenize_chinese_chars", old.handle_chinese_chars),
                self.options.get("strip_accents").map_or(old.strip_accents, Value::as_bool),
                flag("do_lower_case", old.lowercase),
            );
            normalizer = (stated != saved)
                .then(|| BertNormalizer::new(old.clean_text, chinese, accents, lowercase));
        }
        if let Some(&PreTokenizerWrapper::ByteLevel(old)) = tokenizer.get_pre_tokenizer() {
            let stated = flag("add_prefix_space", old.add_prefix_space);
            splitter = (stated != old.add_prefix_space).then(|| old.add_prefix_space(stated));
        }
        if normalizer.is_none() && splitter.is_none() {
            return Ok(Amendment::Needless);
        }
        if self.is(&["PreTrained", "TokenizersBackend"], "modernbert") {
            return Ok(Amendment::Ignored);
        }
        if normalizer.is_some() {
            tokenizer.with_normalizer(normalizer)?;
        }
        if splitter.is_some() {
            tokenizer.with_pre_tokenizer(splitter);
        }
        Ok(Amendment::Made)
    }

    /// An option of ALBERT's or DeBERTa's class that `tokenizer` does not follow. Transformers 4 then
    /// reads as the file does and 5 as the option says, so either may be how the model was trained.
    pub fn contradiction(&self, tokenizer: &Tokenizer) -> tokenizers::Result<Option<&'static str>> {
        let is_albert = self.is(&["Albert"], "albert");
        if !is_albert && !self.is(&["DebertaV2"], "deberta-v2") {
            return Ok(None);
        }
        let mut probe = NormalizedString::from("Aé.b");
        tokenizer.get_normalizer().map_or(Ok(()), |it| it.normalize(&mut probe))?;
        let mut probe = PreTokenizedString::from(probe);
        tokenizer.get_pre_tokenizer().map_or(Ok(()), |it| it.pre_tokenize(&mut probe))?;
        let words = probe.get_splits(OffsetReferential::Normalized, OffsetType::Byte);
        let has = |letters: &[char]| words.iter().any(|(word, ..)| word.contains(letters));
        let mut saved = vec![("do_lower_case", !has(&['A']))];
        if is_albert {
            saved.extend([
                ("keep_accents", has(&['é', '\u{301}'])),
                ("add_prefix_space", has(&['▁'])),
            ]);
        } else {
            saved.push(("split_by_punct", words.len() > 1));
        }
        Ok(saved.into_iter().find(|&(key, saved)| self.options[key] == !saved).map(|(key, _)| key))
    }
}
