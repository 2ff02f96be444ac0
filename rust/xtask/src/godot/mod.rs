//! Finds or installs Godot 4, and runs it.

mod debian;
mod log;
mod official;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
pub use log::Log;
use wait_timeout::ChildExt;

use crate::project::Project;
use crate::{cache, files};

const OLDEST_MINOR: u32 = 4;
const PATIENCE: Duration = Duration::from_secs(240);
pub const RENDERERS: [&str; 3] = ["forward_plus", "mobile", "gl_compatibility"];

#[derive(Clone)]
pub struct Godot {
    program: PathBuf,
    /// Of its log and its home, below the target folder.
    name: &'static str,
    /// Where the search for a free X display starts.
    display: u32,
    /// Set for each run.
    pub env: Vec<(&'static str, OsString)>,
    /// For small pictures, Mesa's software drivers spend most of their time optimizing shaders.
    pub optimizes_shaders: bool,
    /// A run whose log stays silent this long has hung.
    pub patience: Duration,
}

#[derive(Debug, thiserror::Error)]
#[error("Godot hung after {last_line:?}. Its log is {}", log.display())]
pub struct Hung {
    last_line: String,
    log: PathBuf,
}

#[derive(Clone, Copy)]
pub enum Mode<'a> {
    Headless,
    /// With this rendering method.
    Drawn(&'a str),
}

impl Godot {
    /// `GODOT4_BIN`, or a Godot 4 on `PATH`, or one installed into the cache folder.
    pub fn find() -> Result<Godot> {
        let program =
            if let Some(named) = std::env::var_os("GODOT4_BIN").filter(|name| !name.is_empty()) {
                let program = which::which(&named).unwrap_or(named.into());
                check_version(&program).with_context(|| {
                format!(
                    "GODOT4_BIN is {}. Point it to Godot 4.{OLDEST_MINOR} or later, or unset it",
                    program.display()
                )
            })?;
                program
            } else {
                let mut on_path =
                    ["godot4", "godot"].into_iter().filter_map(|name| which::which(name).ok());
                on_path.find(|program| check_version(program).is_ok()).map_or_else(install, Ok)?
            };
        Ok(Godot {
            program,
            name: "godot",
            display: 99,
            env: Vec::new(),
            optimizes_shaders: true,
            patience: PATIENCE,
        })
    }

    /// One that may run at the same time as this one.
    pub fn second(&self) -> Godot {
        Godot { name: "godot-2", display: 199, ..self.clone() }
    }

    /// Runs a project with the user's own display and terminal.
    pub fn open(&self, project: &Project) -> Result<()> {
        files::run(Command::new(&self.program).arg("--path").arg(&project.folder))
    }

    /// Runs it to its end. The log is also left in `target/godot.log`.
    pub fn run(&self, project: &Project, mode: Mode, args: &[impl AsRef<OsStr>]) -> Result<Log> {
        let mut command = Command::new(&self.program);
        if let Mode::Drawn(renderer) = mode {
            if !has_display() {
                debian::require_xvfb()?;
                command = Command::new("xvfb-run");
                command
                    .arg(format!("--server-num={}", self.display))
                    .args(["--auto-servernum", "--server-args=-screen 0 1600x900x24"])
                    .arg(&self.program);
            }
            if !self.optimizes_shaders {
                command.env("GALLIVM_PERF", "nopt");
            }
            command.args(["--audio-driver", "Dummy", "--rendering-method", renderer]);
        } else {
            command.arg("--headless");
        }
        let path = files::target().join(self.name).with_extension("log");
        let file =
            File::create(&path).with_context(|| format!("can't write {}", path.display()))?;
        command.arg("--path").arg(&project.folder).args(args).envs(self.env.iter().cloned());
        // The editor must not touch the user's own settings and list of projects.
        // Compatibility caches its binaries there, and warns of those from the driver's other mode.
        let home = if self.optimizes_shaders { "home" } else { "unoptimized-home" };
        for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
            command.env(variable, files::target().join(format!("{}-{home}", self.name)));
        }
        let mut child =
            command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn()?;
        let read = || std::fs::read(&path).map(|log| String::from_utf8_lossy(&log).into_owned());
        let mut logged = 0;
        let status = loop {
            if let Some(status) = child.wait_timeout(self.patience)? {
                break status;
            }
            if std::mem::replace(&mut logged, path.metadata()?.len()) == logged {
                stop(&mut child)?;
                let last_line = read()?.lines().last().unwrap_or_default().into();
                bail!(Hung { last_line, log: path });
            }
        };
        Ok(Log::new(read()?, status))
    }
}

pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn stop(child: &mut std::process::Child) -> Result<()> {
    // Under xvfb-run, Godot and the X server are the child's children.
    if cfg!(target_os = "linux") {
        let _ = Command::new("pkill").args(["--parent", &child.id().to_string()]).status();
    }
    child.kill()?;
    Ok(child.wait().map(drop)?)
}

fn install() -> Result<PathBuf> {
    let cache = cache::folder()?;
    let installed = match debian::is_debian() {
        true => debian::install(&cache.join("godot-debian")),
        false => official::install(official::RELEASES, &cache),
    };
    let program =
        installed.context("can't install Godot. Install Godot 4 yourself and set GODOT4_BIN")?;
    check_version(&program).with_context(|| {
        format!("the Godot in {} doesn't run. Remove that folder", cache.display())
    })?;
    Ok(program)
}

fn check_version(program: &Path) -> Result<()> {
    let printed = files::output(Command::new(program).args(["--headless", "--version"]))?;
    ensure!(printed.lines().any(is_supported), "its version is {:?}", printed.trim());
    Ok(())
}

fn is_supported(version: &str) -> bool {
    let minor =
        version.strip_prefix("4.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    minor.is_some_and(|minor| minor >= OLDEST_MINOR)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_recent_godot_4_will_do() {
        let versions = ["4.6.3.stable.official", "4.10.dev1", "4.3.stable", "3.6.stable", "hello"];
        assert_eq!(versions.map(is_supported), [true, true, false, false, false]);
        assert!(check_version(Path::new("no-such-godot")).is_err());
    }
}
