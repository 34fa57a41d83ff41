//! A seeded mutation fuzzer for the readers and the checker; `docs/limits.md` tells how to run it.
//!
//! Rounds are played in a child process, so that a stack overflow or a hang is a find like any panic. A round depends
//! only on the corpus and its own number, which counts up from the seed.

mod corpus;
mod mutate;
mod round;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use aowlsem_project::{Options, on_large_stack};
use fastrand::Rng;

use round::{DAMAGE_FILE, MODULE_FILE, Outcome, Round};

const USAGE: &str = "usage: fuzz CORPUS WORK_FOLDER SEED SECONDS [CHECKER_OPTION...]";
/// In place of the seconds, it makes this process the child.
const PLAYER: &str = "play";
const HANG: Duration = Duration::from_secs(30);

fn main() -> Outcome<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [corpus, work, seed, seconds, options @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let mut next: u64 = seed.parse()?;
    if seconds == PLAYER {
        return on_large_stack(|| play(Path::new(corpus), &Path::new(work).join("cache"), next, options));
    }
    let (first, deadline) = (next, Instant::now() + Duration::from_secs(seconds.parse()?));
    let mut finds: u32 = 0;
    while Instant::now() < deadline {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([corpus, work, &next.to_string(), PLAYER]).args(options).stdout(Stdio::piped());
        let (last, failure) = watch(command.spawn()?, deadline)?;
        if let Some(failure) = failure {
            println!("round {last}: {failure}; its input is in {}", keep(Path::new(work), last)?.display());
            finds += 1;
        }
        next = last + 1;
    }
    println!("{} rounds, {finds} finds", next - first);
    Ok(ExitCode::from(u8::from(finds > 0)))
}

/// Follows the child until it fails or time is up: the last round that it began, and how that failed.
fn watch(mut child: Child, deadline: Instant) -> Outcome<(u64, Option<String>)> {
    let (sender, begun) = mpsc::channel::<u64>();
    let lines = BufReader::new(child.stdout.take().ok_or("the child has no output")?).lines();
    std::thread::spawn(move || {
        lines.map_while(Result::ok).filter_map(|line| line.parse().ok()).try_for_each(|round| sender.send(round))
    });
    let mut last: u64 = begun.recv().map_err(|_| "no round could be started")?;
    let failure: Option<String> = loop {
        match begun.recv_timeout(HANG) {
            Ok(_) if Instant::now() >= deadline => break None,
            Ok(round) => last = round,
            Err(RecvTimeoutError::Timeout) => break Some("it hangs".to_owned()),
            Err(RecvTimeoutError::Disconnected) => break Some(child.wait()?.to_string()),
        }
    };
    child.kill()?;
    child.wait()?;
    Ok((last, failure))
}

/// Saves the input of a round that failed.
fn keep(work: &Path, round: u64) -> Outcome<PathBuf> {
    let folder: PathBuf = work.join(format!("find-{round}"));
    fs::create_dir_all(&folder)?;
    for file in [MODULE_FILE, DAMAGE_FILE].into_iter().filter(|file| work.join("cache").join(file).exists()) {
        fs::copy(work.join("cache").join(file), folder.join(file))?;
    }
    Ok(folder)
}

fn play(corpus: &Path, cache: &Path, mut number: u64, options: &[String]) -> Outcome<ExitCode> {
    // Damaged code must not be built and run natively.
    let fixed: [&str; 2] = ["--macros:interp", &format!("--nimcache:{}", cache.display())];
    let options = Options::parse(options.iter().map(String::as_str).chain(fixed)).map_err(|fault| fault.message)?;
    let samples: Vec<Vec<u8>> = corpus::load(corpus, cache)?;
    loop {
        let mut rng: Rng = Rng::with_seed(number);
        let sample: &[u8] = rng.choice(&samples).ok_or("the corpus holds no `.p.nif` file")?;
        println!("{number}");
        Round { rng, cache, options: &options }.play(sample)?;
        number += 1;
    }
}
