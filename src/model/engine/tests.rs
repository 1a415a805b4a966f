use std::sync::Arc;

use super::batch::Batch;
use super::chain::Builder;
use super::network::Network;
use super::*;
use crate::base::cancel::Cancel;
use crate::model::builtin::tiny_model::TinyModel;

fn engine_and_sequences(folder: &tempfile::TempDir) -> (Engine, [Sequence; 4]) {
    let model = TinyModel::random(&["a", "b", "c"], 7);
    let checkpoint = Checkpoint::open(&[model.save(folder).join("model.safetensors")]).unwrap();
    let architecture = Architecture::read(&model.config, "tiny").unwrap();
    let readout = Readout::Classify { labels: 3 };
    let engine = Engine::new(Kernel::choose().unwrap(), architecture, checkpoint, readout).unwrap();
    let sequences = [1, 2, 13, 60].map(|tokens| Sequence {
        ids: (0..tokens).map(|at| (7 * at + tokens) % 80).collect(),
        type_ids: (0..tokens).map(|at| at % 2).collect(),
    });
    (engine, sequences)
}

#[test]
fn the_folds_change_only_the_rounding_of_the_plain_path() {
    let (folder, cancel) = (tempfile::tempdir().unwrap(), &Cancel::default());
    let (engine, sequences) = engine_and_sequences(&folder);
    let [plain, folded] = [false, true].map(|folds| {
        let network = engine.load(Format::F32, folds).unwrap();
        network.run(&sequences.each_ref(), &mut Batch::default(), &mut (), cancel).unwrap().concat()
    });
    assert_ne!(plain, folded, "both took the same path");
    assert!(plain.iter().zip(&folded).all(|(a, b)| (a - b).abs() < 1e-5), "{plain:?} {folded:?}");
}

#[test]
fn the_first_small_calls_keep_no_layers_and_have_the_bits_of_later_ones() {
    let (folder, cancel) = (tempfile::tempdir().unwrap(), &Cancel::default());
    let (engine, sequences) = engine_and_sequences(&folder);
    let run = || engine.run(&sequences.each_ref(), Format::F32, cancel).unwrap();
    let first = run();
    for is_kept in [false, false, true, true] {
        assert_eq!((&run(), engine.f32.get().is_some()), (&first, is_kept));
    }
}

#[test]
fn layers_that_share_their_weights_take_a_fault_as_copies_of_them_do() {
    let (folder, model) = (tempfile::tempdir().unwrap(), TinyModel::random(&["a", "b", "c"], 7));
    let checkpoint = Checkpoint::open(&[model.save(&folder).join("model.safetensors")]).unwrap();
    let architecture = Architecture::read(&model.config, "tiny").unwrap();
    let sequence = Sequence { ids: vec![2, 5, 6, 7, 3], type_ids: vec![0; 5] };
    let answer = |fault: Option<Fault>, is_shared: bool| {
        let (mut config, cancel) = (architecture.config.clone(), &Cancel::default());
        let mut layout = architecture.encoder(&checkpoint).unwrap();
        let first = layout.layers[0].clone();
        let layer = |_| if is_shared { first.clone() } else { Arc::new((*first).clone()) };
        (config.layers, layout.layers) = (4, (0..4).map(layer).collect());
        fault.into_iter().for_each(|fault| fault.inject(&mut config, &mut layout));
        let builder = Builder { kernel: Kernel::choose().unwrap(), format: Format::F32, config };
        let network = Network::load(builder, (&layout, &[]), Readout::FirstToken, true).unwrap();
        let network = if is_shared { network.keep_layers(cancel).unwrap() } else { network };
        network.run(&[&sequence], &mut Batch::default(), &mut (), cancel).unwrap()
    };
    for fault in [
        Fault::SkippedLayer(1),
        Fault::DeadHead { layer: 1, head: Some(0) },
        Fault::Noise { site: Site::Layer(2), scale: 0.5, seed: 1 },
        Fault::Transposed(1),
        Fault::Quantised { bits: 3 },
        Fault::UnscaledAttention,
    ] {
        assert_eq!(answer(Some(fault), true), answer(Some(fault), false), "{fault:?}");
        assert_ne!(answer(Some(fault), true), answer(None, true), "{fault:?}");
    }
}
