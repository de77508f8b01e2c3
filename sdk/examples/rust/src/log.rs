//! The .ninja_log format: a line for each output, appended when its command ends.
use std::collections::HashSet;

/// Versions 5 to 7 differ only in the last two fields' meaning.
pub const HEADER: &str = "# ninja log v";

/// One command of the build, named after the first of its outputs.
pub struct Step<'a> {
    pub start_ns: i64,
    pub end_ns: i64,
    pub output: &'a str,
    command_hash: &'a str,
}

impl<'a> Step<'a> {
    /// Parses the tab-separated fields start_ms, end_ms, mtime, output and hash.
    fn parse(line: &'a str) -> Option<Step<'a>> {
        let nanoseconds = |ms: &str| Some(i64::from(ms.parse::<u32>().ok()?) * 1_000_000);
        let fields: Vec<&str> = line.split('\t').collect();
        let (start, end, output, command_hash) = match fields[..] {
            [start, end, _, output, hash] => (start, end, output, hash),
            _ => return None,
        };
        let step = Step {
            start_ns: nanoseconds(start)?,
            end_ns: nanoseconds(end)?,
            output,
            command_hash,
        };
        (step.start_ns <= step.end_ns).then_some(step)
    }

    /// Returns the output's extension, which is the log's only hint of the kind of work.
    pub fn group(&self) -> &'a str {
        let name = self.output.rsplit('/').next().unwrap_or("");
        name.rfind('.').map_or("(no extension)", |dot| &name[dot..])
    }

    fn command(&self) -> (i64, i64, &str) {
        (self.start_ns, self.end_ns, self.command_hash)
    }
}

#[derive(Default)]
pub struct Log<'a> {
    /// Each build counts time from its own start, so only the last build becomes the run.
    pub last_build: Vec<Step<'a>>,
    pub earlier_steps: usize,
    pub bad_lines: Vec<i64>,
}

pub fn read(text: &str) -> Log<'_> {
    let mut log = Log::default();
    let mut outputs = HashSet::new();
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        if (line.starts_with('#') && line.ends_with('\n')) || line.trim().is_empty() {
            continue;
        }
        let whole = line.strip_suffix('\n');
        let step = match whole.and_then(|whole| Step::parse(whole.trim_end_matches('\r'))) {
            Some(step) => step,
            None => {
                log.bad_lines.push(number);
                continue;
            }
        };
        if let Some(last) = log.last_build.last() {
            if last.command() == step.command() {
                continue;
            }
            // Nothing marks a new build. But within a build, end times rise and outputs are unique.
            if step.end_ns < last.end_ns || outputs.contains(step.output) {
                log.earlier_steps += log.last_build.len();
                log.last_build.clear();
                outputs.clear();
            }
        }
        outputs.insert(step.output);
        log.last_build.push(step);
    }
    log
}
