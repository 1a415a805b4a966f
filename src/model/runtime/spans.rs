//! The heads of `qa` and `ner` around a network of another runtime.

use super::network::{Network, Parts, Runner};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::model::engine::Sequence;
use crate::model::heads::{SpanHead, SpanModel, TokenNetwork};
use crate::model::tokenizer::Tokenizer;
use crate::model::{Model, Precision};

struct OfTokens<N> {
    runner: Runner<N>,
    /// For each token.
    outputs: usize,
}

/// Fails if the network does not run, or gives no logits for each token.
pub(super) fn load(
    network: impl Network,
    mut weights: blake3::Hasher,
    parts: &Parts<'_>,
) -> Result<Box<dyn Model>> {
    let head = SpanHead::read(parts.config, &parts.files.to_string(), parts.settings)?;
    let network = OfTokens { runner: Runner::new(network, parts)?, outputs: head.outputs() };
    let trial = network.tokenizer().encode_texts("This is a test.", None)?.sequence;
    network.check(&trial)?;
    network.logits(&[&trial], Precision::Exact, &parts.watcher.cancel)?;
    weights.update(network.runner.config.to_string().as_bytes());
    network.tokenizer().add_to(&mut weights);
    let mut model =
        SpanModel::new(&parts.settings.spec, head, network, Some(&weights.finalize().to_hex()));
    model.info.commit = parts.files.commit();
    Ok(Box::new(model))
}

impl<N: Network> TokenNetwork for OfTokens<N> {
    fn tokenizer(&self) -> &Tokenizer {
        &self.runner.tokenizer
    }

    fn check(&self, sequence: &Sequence) -> Result<()> {
        self.runner.check(sequence)
    }

    fn logits(
        &self,
        sequences: &[&Sequence],
        _: Precision,
        cancel: &Cancel,
    ) -> Result<(Vec<Vec<f32>>, f64)> {
        let read = |outputs: Result<(Vec<f32>, usize)>| match outputs? {
            (logits, tokens) if logits.len() == tokens * self.outputs => Ok(logits),
            (logits, tokens) => {
                let (spec, given, each) = (&self.runner.spec, logits.len(), self.outputs);
                Err(Error::model(format!(
                    "`{spec}` gives {given} numbers for {tokens} tokens, and not {each} for each"
                ))
                .with_help("export it with the head of its task"))
            }
        };
        Ok((self.runner.run(sequences, cancel).into_iter().map(read).collect::<Result<_>>()?, 0.0))
    }
}
