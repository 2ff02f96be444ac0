//! Loads the addon's Windows library. No Windows build of Godot is at hand under Wine, so it must decline to start.
#![cfg(windows)]

use std::ffi::{CString, c_char, c_void};
use std::ptr::null_mut;

type Find = extern "C" fn(*const c_char) -> *mut c_void;
type Entry = unsafe extern "C" fn(Find, *mut c_void, *mut [usize; 4]) -> u8;

unsafe extern "system" {
    fn LoadLibraryA(path: *const c_char) -> *mut c_void;
    fn GetProcAddress(library: *mut c_void, name: *const c_char) -> Option<Entry>;
}

#[test]
#[ignore = "`cargo xtask test --suite windows` builds the library, and runs this"]
fn its_entry_point_runs_and_declines_a_host_that_is_no_godot() {
    use std::sync::atomic::{AtomicBool, Ordering};
    static WAS_ASKED: AtomicBool = AtomicBool::new(false);
    extern "C" fn find(_: *const c_char) -> *mut c_void {
        WAS_ASKED.store(true, Ordering::Relaxed);
        null_mut()
    }
    let path = CString::new(std::env::var("TIMEWORN_LIBRARY").unwrap()).unwrap();
    // SAFETY: the entry point has this signature, and the array is as large as the struct that it may fill.
    let is_loaded = unsafe {
        let library = LoadLibraryA(path.as_ptr());
        assert!(!library.is_null(), "{}", std::io::Error::last_os_error());
        GetProcAddress(library, c"timeworn_init".as_ptr()).unwrap()(find, null_mut(), &mut [0; 4])
    };
    assert!(is_loaded == 0 && WAS_ASKED.load(Ordering::Relaxed));
}
