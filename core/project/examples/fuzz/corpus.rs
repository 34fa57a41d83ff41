//! The sound files that rounds start from, and the cache folder that they are checked in.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const HEADER: &[u8] = b"(.nif27)";
/// Larger modules would take the time of many small ones.
const MAX_SAMPLE_BYTES: usize = 60_000;

/// The files in `folder` and below, in a fixed order.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path: PathBuf = entry?.path();
        files.extend(if path.is_dir() { files_in(&path)? } else { vec![path] });
    }
    files.sort();
    Ok(files)
}

/// The parsed modules under `folder`, each once. Its checked modules are copied to `cache`, for imports to find.
pub fn load(folder: &Path, cache: &Path) -> io::Result<Vec<Vec<u8>>> {
    fs::create_dir_all(cache)?;
    let mut samples: Vec<Vec<u8>> = Vec::new();
    let mut copied = std::collections::HashSet::new();
    for path in files_in(folder)? {
        let name: String = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if name.ends_with(".p.nif") {
            let text: Vec<u8> = fs::read(&path)?;
            let starts: Vec<usize> = memchr::memmem::find_iter(&text, HEADER).chain([text.len()]).collect();
            let modules = starts.windows(2).map(|pair| &text[pair[0]..pair[1]]);
            samples.extend(modules.filter(|text| text.len() <= MAX_SAMPLE_BYTES).map(without_heading));
        } else if (name.ends_with(".s.nif") || name.ends_with(".s.idx.nif")) && copied.insert(name.clone()) {
            fs::copy(&path, cache.join(name))?;
        }
    }
    samples.sort();
    samples.dedup();
    Ok(samples)
}

/// In a case file, a line with the name of the next module follows each but the last.
fn without_heading(module: &[u8]) -> Vec<u8> {
    module[..memchr::memmem::find(module, b"\n#### ").unwrap_or(module.len())].to_vec()
}
