//! Fits the classifier of surface kinds, and scores it. `cargo xtask kinds` runs this.
//!
//! | Module | Job |
//! |---|---|
//! | `labels`, `glb` | The labelled points, and the models that they are on |
//! | `generated` | Random buildings whose kinds are known |
//! | `examples`, `forest` | The fit |
//! | `score` | Bakes each model with a fit that saw nothing by its author |
//!
//! # Method
//!
//! Each label file has 60 seeded points of a model's visible surface, ten on windows, and its doors, in the
//! model's units. They are model-labelled, from pictures, and name the model's author. The models are CC BY,
//! and the textures CC0, by ambientCG, Poly Haven and Screaming Brain Studios; neither is part of this project.
//! `--textures` names a folder of `.jpg` files in `brick`, `cloth`, `concrete`, `metal`, `paving`, `plant`,
//! `plaster`, `roof`, `stone` and `wood`. Fit again after any change to the evidence.

mod examples;
mod forest;
mod generated;
mod glb;
mod labels;
mod score;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use timeworn_core::surface::Classifier;

use crate::examples::Example;
use crate::forest::Row;
use crate::generated::Photographs;
use crate::labels::Labelled;
use crate::score::Score;

/// The trees of the forest of looks, and each one's draws of the boards.
const LOOK_TREES: (u64, usize) = (64, 12_000);
/// Those of the forest of kinds, and each one's draws of generated and of real segments.
const KIND_TREES: (u64, usize, usize) = (64, 14_000, 9_000);

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [labels, models, textures, weights @ ..] = arguments.as_slice() else {
        bail!(
            "pass the folders of the labels, the models and the textures. Or run `cargo xtask kinds`"
        );
    };
    let labelled = Labelled::all_in(labels, models)?;
    let photographs = Photographs::read(textures)?;
    let boards: Vec<Row> = generated::boards(&photographs).iter().map(Example::look).collect();
    let looks = forest::fit(LOOK_TREES.0, &[(&boards, LOOK_TREES.1)]);
    let rows = |examples: Vec<Example>| -> Vec<Row> {
        examples.par_iter().map(|example| example.whole(&looks)).collect()
    };
    let generated = rows(generated::buildings(&photographs));
    let real: Vec<Vec<Row>> = labelled.par_iter().map(|own| rows(own.examples())).collect();
    let fit_without = |author: Option<&str>| {
        let others =
            labelled.iter().zip(&real).filter(|(own, _)| Some(own.author.as_str()) != author);
        let real: Vec<Row> = others.flat_map(|(_, rows)| rows.clone()).collect();
        let kinds = forest::fit(KIND_TREES.0, &[(&generated, KIND_TREES.1), (&real, KIND_TREES.2)]);
        Classifier { looks: looks.clone(), kinds }
    };
    if let [path] = weights {
        let bytes = fit_without(None).to_bytes();
        std::fs::write(path, &bytes).with_context(|| format!("can't write {}", path.display()))?;
        println!("Wrote {}: {} kB", path.display(), bytes.len() / 1000);
    }
    let mut scores = Vec::new();
    println!("{}", Score::HEADING);
    for author in labelled.iter().map(|own| own.author.as_str()).collect::<BTreeSet<_>>() {
        let classifier = fit_without(Some(author));
        for own in labelled.iter().filter(|own| own.author == author) {
            scores.push(Score::of(own, &classifier)?);
            println!("{}", scores[scores.len() - 1]);
        }
    }
    score::conclude(&scores);
    Ok(())
}
