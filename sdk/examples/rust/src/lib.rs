//! Reads the last build in a .ninja_log. Each command is a task, and its group is the extension of
//! the file that it made.
mod abi;
mod log;

use abi::{Event, Handle, Host, Plugin, Problem, Status, Text};
use std::mem::size_of;
use std::panic::{catch_unwind, AssertUnwindSafe};

/// Reads at least `most` bytes, or the whole file. After a failure, the host has the reason.
unsafe fn read(host: &Host, call: Handle, file: Handle, most: usize) -> Result<String, Status> {
    if (host.input.is_folder)(file) != 0 {
        return Ok(String::new());
    }
    let mut stream = std::ptr::null_mut();
    let mut status = (host.input.open)(call, file, abi::OPEN_TEXT, &mut stream);
    let mut bytes = Vec::new();
    let mut buffer = [0; 16 << 10];
    let mut count = 1;
    while status == abi::OK && count > 0 && bytes.len() < most {
        status = (host.input.read)(stream, buffer.as_mut_ptr(), buffer.len(), &mut count);
        bytes.extend_from_slice(&buffer[..count]);
    }
    (host.input.close)(stream);
    match status {
        abi::OK => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        failure => Err(failure),
    }
}

fn problem(file: Handle, line: Option<i64>, cause: &'static str) -> Problem {
    Problem {
        size: size_of::<Problem>(),
        file,
        line: line.into(),
        offset: None.into(),
        cause: Text::of(cause),
        detail: Text::of(""),
        flags: abi::PROBLEM_INCOMPLETE,
    }
}

unsafe fn read_run(host: &Host, call: Handle, file: Handle) -> Status {
    let text = match read(host, call, file, usize::MAX) {
        Ok(text) => text,
        Err(status) => return status,
    };
    if !text.starts_with(log::HEADER) {
        (host.fail)(&problem(file, None, "it does not begin with '# ninja log'"));
        return abi::UNUSABLE;
    }
    let log = log::read(&text);
    let run = (host.event.open_run)(call);
    let sink = (host.event.sink)(run);
    for line in log.bad_lines {
        let cause = "skipped a line that is damaged or cut off";
        (host.warn)(sink, &problem(file, Some(line), cause));
    }
    let earlier = log.earlier_steps.to_string();
    (host.event.set_attribute)(run, Text::of("earlier_steps"), Text::of(&earlier));

    let intern = |text| (host.event.intern)(run, Text::of(text));
    let task = intern("task");
    let events: Vec<Event> = log
        .last_build
        .iter()
        .map(|step| Event {
            size: size_of::<Event>(),
            kind: task,
            group: intern(step.group()),
            resource: 0,
            sync: 0,
            name: Text::of(step.output),
            start_ns: Some(step.start_ns).into(),
            duration_ns: Some(step.end_ns - step.start_ns).into(),
        })
        .collect();
    (host.event.add_events)(sink, events.as_ptr(), events.len())
}

unsafe extern "C" fn probe(host: &Host, call: Handle, entry: Handle) -> i32 {
    match read(host, call, entry, log::HEADER.len()) {
        Ok(start) if start.starts_with(log::HEADER) => abi::CONFIDENCE_CERTAIN,
        _ => 0,
    }
}

unsafe extern "C" fn parse(host: &Host, call: Handle, entries: *const Handle, _: usize) -> Status {
    // A panic must not cross into the host.
    catch_unwind(AssertUnwindSafe(|| read_run(host, call, *entries))).unwrap_or_else(|_| {
        (host.fail)(&problem(*entries, None, "it panicked"));
        abi::DEFECT
    })
}

static PLUGIN: Plugin = Plugin {
    size: size_of::<Plugin>(),
    interface_version: abi::INTERFACE_VERSION,
    flags: 0,
    name: Text::of("ninja"),
    version: Text::of(env!("CARGO_PKG_VERSION")),
    vendor: Text::of("analyzer"),
    summary: Text::of("The last build in a .ninja_log"),
    usage: Text::of("INPUT is BUILD/.ninja_log. Name it: files with a dot are not searched for."),
    options_and_reports: [0; 4],
    probe,
    parse,
};

#[no_mangle]
pub extern "C" fn analyzer_plugin_descriptor() -> &'static Plugin {
    &PLUGIN
}
