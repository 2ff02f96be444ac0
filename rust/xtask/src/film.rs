//! `cargo xtask film`. The demo's `showcase/film.gd` flies the camera, and Godot's movie writer records.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::godot::{Godot, Mode, RENDERERS};
use crate::project::Project;
use crate::{demo, files, webp};

/// The clip heads the README.
const MAX_CLIP_BYTES: usize = 2_950_000;
const CLIP_WIDTH: u32 = 768;

#[derive(clap::Args)]
pub struct Options {
    /// How long the whole timeline takes
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=600))]
    seconds: u32,
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=120))]
    fps: u32,
    /// Of the frames, which are 16:9
    #[arg(long, default_value_t = 1152, value_parser = clap::value_parser!(u32).range(64..=3840))]
    width: u32,
    #[arg(long, default_value = RENDERERS[0], value_parser = RENDERERS)]
    renderer: String,
}

pub fn run(options: &Options) -> Result<()> {
    let clip = film(&Godot::find()?, options, &files::target().join("film"))?;
    println!("Wrote {}, and its frames beside it", clip.display());
    Ok(())
}

/// A film of a few tiny frames, and whether it plays.
pub fn check(godot: &Godot) -> Result<()> {
    let options = Options { seconds: 1, fps: 3, width: 160, renderer: RENDERERS[2].into() };
    let clip = std::fs::read(film(godot, &options, &files::target().join("projects/film-check"))?)?;
    let mut decoder = image_webp::WebPDecoder::new(std::io::Cursor::new(clip))?;
    ensure!(
        (decoder.dimensions(), decoder.num_frames()) == ((160, 90), 3),
        "the clip is cut wrong"
    );
    let mut frames = vec![vec![0; decoder.output_buffer_size().context("the clip is huge")?]; 3];
    for frame in &mut frames {
        decoder.read_frame(frame)?;
        ensure!(frame.iter().any(|&level| level > 60), "a frame of the clip is black");
    }
    ensure!(frames[0] != frames[1] && frames[1] != frames[2], "the clip stands still");
    println!("PASS the showcase is filmed into a clip that plays");
    Ok(())
}

fn film(godot: &Godot, options: &Options, folder: &Path) -> Result<std::path::PathBuf> {
    let Options { seconds, fps, width, renderer } = options;
    let project = Project { folder: files::target().join("projects/film") };
    files::mirror(&demo::prepare(godot)?.folder, &project.folder)?;
    project.add(&files::root().join("rust/xtask/scripts"), "timeworn_film")?;
    // The movie writer takes its size from these, and not from the window.
    let size = [*width, width * 9 / 16];
    let settings = format!(
        "[display]\nwindow/size/viewport_width={}\nwindow/size/viewport_height={}\n\
         window/stretch/mode=\"viewport\"\n[threading]\nworker_pool/max_threads=192\n",
        size[0], size[1]
    );
    files::write(&project.folder.join("override.cfg"), settings.as_bytes())?;
    project.import(godot)?;
    let (frames, stills) = (folder.join("frames"), project.folder.join("stills"));
    for folder in [&frames, &stills] {
        files::remove(folder)?;
        std::fs::create_dir_all(folder)?;
    }
    let (movie, rate) = (frames.join("frame.png"), fps.to_string());
    let record = ["--write-movie", &movie.to_string_lossy(), "--fixed-fps", &rate];
    let play = ["--script", "res://showcase/film.gd", "--", &seconds.to_string()];
    println!("Filming {} frames. Without a GPU, each takes some seconds", seconds * fps);
    godot.run(&project, Mode::Drawn(renderer), &[record, play].concat())?.require_clean()?;

    let size = size.map(|side| side * CLIP_WIDTH.min(*width) / width);
    let job = serde_json::json!({
        "frames": frames.to_string_lossy(), "out": stills.to_string_lossy(), "size": size,
        "bytes": MAX_CLIP_BYTES,
    });
    let encode = ["--script", "res://timeworn_film/stills.gd", "--", &job.to_string()];
    godot.run(&project, Mode::Headless, &encode)?.require_clean()?;
    let stills = files::list(&stills)?.into_iter().map(|name| std::fs::read(stills.join(name)));
    let clip = webp::animate(&stills.collect::<Result<Vec<_>, _>>()?, size, *fps)?;
    let path = folder.join("showcase.webp");
    files::write(&path, &clip)?;
    Ok(path)
}
