//! Godot's official release, checked against its published checksum.

use std::env::consts::{ARCH, OS};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};

pub const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
const VERSION: &str = "4.6.3-stable";
const MAX_DOWNLOAD_BYTES: u64 = 1 << 30;

/// The archive for this machine, and the program in it.
fn names() -> Result<(String, String)> {
    let build = |platform: &str| format!("Godot_v{VERSION}_{platform}");
    let (archive, program) = match (OS, ARCH) {
        ("linux", "x86_64") => (build("linux.x86_64"), build("linux.x86_64")),
        ("linux", "aarch64") => (build("linux.arm64"), build("linux.arm64")),
        // Only the console program hands its log to its parent.
        ("windows", "x86_64") => (build("win64.exe"), build("win64_console.exe")),
        ("windows", "aarch64") => (build("windows_arm64.exe"), build("windows_arm64_console.exe")),
        ("macos", _) => (build("macos.universal"), "Godot.app/Contents/MacOS/Godot".into()),
        _ => bail!("Godot has no release for {OS} on {ARCH}"),
    };
    Ok((format!("{archive}.zip"), program))
}

/// Returns the program. The folder only gets its name once it is whole.
pub fn install(releases: &str, cache: &Path) -> Result<PathBuf> {
    let (archive, program) = names()?;
    let folder = cache.join(format!("godot-{VERSION}"));
    if !folder.exists() {
        eprintln!("Downloading {archive} into {}", folder.display());
        let sums = String::from_utf8(fetch(&format!("{releases}/{VERSION}/SHA512-SUMS.txt"))?)?;
        let published = sums
            .lines()
            .find_map(|line| line.trim().strip_suffix(&archive)?.split_whitespace().next());
        let published =
            published.with_context(|| format!("the published checksums lack {archive}"))?;
        let bytes = fetch(&format!("{releases}/{VERSION}/{archive}"))?;
        ensure!(
            checksum(&bytes).eq_ignore_ascii_case(published),
            "{archive} doesn't match its published checksum, so it was not unpacked. Try again"
        );
        std::fs::create_dir_all(cache)?;
        let unfinished = tempfile::tempdir_in(cache)?;
        zip::ZipArchive::new(Cursor::new(bytes))?.extract(unfinished.path())?;
        std::fs::rename(unfinished.path(), &folder)?;
    }
    Ok(folder.join(program))
}

fn fetch(url: &str) -> Result<Vec<u8>> {
    let proxy = ureq::Proxy::try_from_env().filter(|_| !url.starts_with("http://127.0.0.1:"));
    let request = ureq::get(url).config().proxy(proxy).build();
    let bytes = request.call().and_then(|mut reply| {
        reply.body_mut().with_config().limit(MAX_DOWNLOAD_BYTES).read_to_vec()
    });
    bytes.with_context(|| format!("can't download {url}"))
}

fn checksum(bytes: &[u8]) -> String {
    Sha512::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    fn archive() -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let options = zip::write::SimpleFileOptions::default().unix_permissions(0o755);
        zip.start_file(names().unwrap().1, options).unwrap();
        zip.write_all(b"engine").unwrap();
        zip.finish().unwrap().into_inner()
    }

    /// Answers two requests: the checksum of `archive()`, and `served` as the archive.
    fn serve(served: Vec<u8>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let name = names().unwrap().0;
        let sums = format!("00  other.zip\r\n{}  {name}\r\n", checksum(&archive()));
        let pages = [("SHA512-SUMS.txt".into(), sums.into_bytes()), (name, served)];
        std::thread::spawn(move || {
            for ((name, body), stream) in pages.into_iter().zip(listener.incoming()) {
                let mut stream = stream.unwrap();
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                assert_eq!(head[0], format!("GET /{VERSION}/{name} HTTP/1.1"));
                write!(
                    stream,
                    "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                    body.len()
                )
                .unwrap();
                stream.write_all(&body).unwrap();
            }
        });
        url
    }

    #[test]
    fn a_matching_release_is_unpacked_once() {
        let (cache, url) = (tempfile::tempdir().unwrap(), serve(archive()));
        let program = install(&url, cache.path()).unwrap();
        assert_eq!(std::fs::read(&program).unwrap(), b"engine");
        #[cfg(unix)]
        assert!(which::which(&program).is_ok(), "it must be executable");
        // The server has stopped by now.
        assert_eq!(install(&url, cache.path()).unwrap(), program);
    }

    #[test]
    fn a_changed_release_is_refused() {
        let (cache, mut changed) = (tempfile::tempdir().unwrap(), archive());
        changed.push(0);
        let error = install(&serve(changed), cache.path()).unwrap_err();
        assert!(error.to_string().contains("checksum"), "{error}");
        assert_eq!(std::fs::read_dir(cache.path()).unwrap().count(), 0);
    }
}
