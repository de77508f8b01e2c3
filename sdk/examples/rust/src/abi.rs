//! The part of the C interface that this plugin uses. Each struct is the start of its namesake in
//! <analyzer/abi/*.h>: one that a plugin fills may end early, since it states its size.
use std::ffi::c_void;

pub type Handle = *mut c_void;
pub type Status = i32;
pub type Name = u32;
/// A placeholder for members that this plugin does not use, to keep the later ones' offsets right.
pub type Unused = usize;

pub const INTERFACE_VERSION: u32 = 1;
pub const OK: Status = 0;
pub const UNUSABLE: Status = 1;
pub const DEFECT: Status = 4;
pub const CONFIDENCE_CERTAIN: i32 = 100;
pub const OPEN_TEXT: u32 = 0;
pub const PROBLEM_INCOMPLETE: u64 = 1;

#[repr(C)]
pub struct Text {
    data: *const u8,
    size: usize,
}

impl Text {
    /// `text` must outlive the host call that receives the result.
    pub const fn of(text: &str) -> Text {
        Text {
            data: text.as_ptr(),
            size: text.len(),
        }
    }
}

#[repr(C)]
pub struct Optional {
    value: i64,
    known: i32,
}

impl From<Option<i64>> for Optional {
    fn from(figure: Option<i64>) -> Optional {
        Optional {
            value: figure.unwrap_or(0),
            known: figure.is_some().into(),
        }
    }
}

#[repr(C)]
pub struct Event {
    pub size: usize,
    pub kind: Name,
    pub group: Name,
    pub resource: Name,
    pub sync: Name,
    pub name: Text,
    pub start_ns: Optional,
    pub duration_ns: Optional,
}

#[repr(C)]
pub struct Problem {
    pub size: usize,
    pub file: Handle,
    pub line: Optional,
    pub offset: Optional,
    pub cause: Text,
    pub detail: Text,
    pub flags: u64,
}

#[repr(C)]
pub struct InputApi {
    size: usize,
    name_and_path: [Unused; 2],
    pub is_folder: unsafe extern "C" fn(entry: Handle) -> i32,
    stored_bytes_to_list: [Unused; 6],
    pub open: unsafe extern "C" fn(call: Handle, file: Handle, u32, stream: *mut Handle) -> Status,
    pub read: unsafe extern "C" fn(stream: Handle, *mut u8, usize, count: *mut usize) -> Status,
    seekable_bytes_and_read_at: [Unused; 2],
    pub close: unsafe extern "C" fn(stream: Handle),
}

#[repr(C)]
pub struct EventApi {
    size: usize,
    pub open_run: unsafe extern "C" fn(call: Handle) -> Handle,
    pub sink: unsafe extern "C" fn(run: Handle) -> Handle,
    wants_events_and_describe_run: [Unused; 2],
    pub set_attribute: unsafe extern "C" fn(run: Handle, key: Text, value: Text) -> Status,
    set_setting: Unused,
    pub intern: unsafe extern "C" fn(run: Handle, Text) -> Name,
    pub add_events: unsafe extern "C" fn(sink: Handle, *const Event, count: usize) -> Status,
}

#[repr(C)]
pub struct Host {
    size: usize,
    interface_version: u32,
    pub input: &'static InputApi,
    pub event: &'static EventApi,
    metric_to_last_error: [Unused; 5],
    pub fail: unsafe extern "C" fn(&Problem),
    pub warn: unsafe extern "C" fn(sink: Handle, &Problem) -> Status,
}

#[repr(C)]
pub struct Plugin {
    pub size: usize,
    pub interface_version: u32,
    pub flags: u32,
    pub name: Text,
    pub version: Text,
    pub vendor: Text,
    pub summary: Text,
    pub usage: Text,
    pub options_and_reports: [Unused; 4],
    pub probe: unsafe extern "C" fn(&Host, call: Handle, entry: Handle) -> i32,
    pub parse: unsafe extern "C" fn(&Host, call: Handle, *const Handle, count: usize) -> Status,
}

// SAFETY: a Plugin never changes, and points only to literals.
unsafe impl Sync for Plugin {}
