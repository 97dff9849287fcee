//! Files on disk: what may be replaced, and how, so that no kill or failure loses work.
//!
//! Every file is written by a [`Transaction`], in this order. A [`Folder`] only adds its files to one.
//!
//! 1. **Draft** each new file under a hidden name on its target's disk, and force it to that disk.
//!    Nothing visible changes, so the work may fail, be stopped or fill the disk.
//! 2. **Back up** what is in the way, under a numbered name. Only the disk can say what is, since it
//!    may ignore case. Other work that the folder holds is set aside now, and no sooner.
//!    From here on, whatever is replaced or removed is biomat's own.
//! 3. **Journal** a folder's old and new files, and the command. Whatever mix of the two a kill
//!    leaves, the next run knows each file as its own.
//! 4. **Rename** each draft over its target, the manifest last. A name is never empty or half-written.
//! 5. **Remove** the stale files, which nothing replaces. An input is never stale.
//! 6. **Replace the inputs**, if they are among those files. Until all else is done, the same command
//!    still reads what it read before. For that reason step 2 copies an input instead of moving it.
//! 7. **Tidy** the hidden files away. What is left over does no harm, and the next run removes it.
//!
//! Steps 2 to 6 are nothing but renames, and each keeps what it displaces as a hidden spare. If one
//! fails, those before it are renamed back in reverse, through states that a kill could have left too.
//! The folders are synced after steps 2 and 6, so that a power cut loses no backup and no finished job.
//!
//! Locks only keep a second writer from wasting its work, and hard links only make spares cheap.
//! Where a disk has neither, the order is the same.

pub mod board;
pub mod checksum;
pub mod choices;
pub mod copies;
pub mod destination;
mod draft;
pub mod file_names;
mod folder;
mod inventory;
pub mod lock;
mod manifest;
pub mod memo;
mod ownership;
mod paths;
pub mod sync;
mod transaction;

pub use folder::{Folder, IfLocked};
pub use manifest::{Entry, Layout, Manifest};
pub use ownership::{is_in_the_way, is_read_only, protect};
pub use paths::{is_same_place, is_taken, is_within, names_a_folder, parent_of, resolved};
pub use transaction::Transaction;
