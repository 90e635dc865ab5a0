//! The crate that each of the project's crates gets beside its own dependencies.
#![no_std]

use core::ptr::null_mut;
use core::sync::atomic::{AtomicI64, AtomicPtr, Ordering::Relaxed};

/// See src/native/board.h.
#[repr(C)]
struct Board {
    mutant: AtomicI64,
    steps_left: AtomicI64,
    hits: [AtomicI64; SABOT_SIZE / 8 - 2],
}

extern "C" {
    fn open(path: *const u8, flags: i32, ...) -> i32;
    fn close(file: i32) -> i32;
    fn mmap(at: *mut u8, size: usize, access: i32, flags: i32, file: i32, from: i64) -> *mut Board;
    fn _exit(status: i32) -> !;
}

const READ_WRITE: i32 = 2;
const MAY_READ_AND_WRITE: i32 = 3;
const SHARED: i32 = 1;

static BOARD: AtomicPtr<Board> = AtomicPtr::new(null_mut());

/// The only site beside the loops that the board has to hear of; below 0 for all.
static WANTED: AtomicI64 = AtomicI64::new(-1);

fn board() -> &'static Board {
    // SAFETY: sabot has made the file before the build, with the size of a board.
    unsafe {
        if BOARD.load(Relaxed).is_null() {
            let file = open(b"SABOT_BOARD\0".as_ptr(), READ_WRITE);
            let access = MAY_READ_AND_WRITE;
            let board = mmap(null_mut(), SABOT_SIZE, access, SHARED, file, 0);
            WANTED.store((*board).mutant.load(Relaxed), Relaxed);
            BOARD.store(board, Relaxed);
            close(file);
        }
        &*BOARD.load(Relaxed)
    }
}

/// The second argument only makes the compiler list the site among its dependencies.
#[inline(never)]
pub fn on(site: i64, _: Option<&str>) -> bool {
    let wanted = WANTED.load(Relaxed);
    (site == 0 || site == wanted || wanted < 0) && tell(site)
}

#[inline(never)]
fn tell(site: i64) -> bool {
    let board = board();
    let mutant = board.mutant.load(Relaxed);
    if site != 0 && site != mutant && mutant >= 0 {
        return false;
    }
    let hits = &board.hits[site as usize];
    hits.store(hits.load(Relaxed) + 1, Relaxed);
    let left = board.steps_left.load(Relaxed) - 1;
    board.steps_left.store(left, Relaxed);
    if left < 0 {
        // SAFETY: it takes any number. A panic could be caught.
        unsafe { _exit(1) }
    }
    site != 0 && site == mutant
}
