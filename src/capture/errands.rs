//! Files that are being written on other threads, so that the window goes on.

use std::thread::JoinHandle;

use crate::view::Notice;

/// What to tell the visitor, either way.
type Outcome = Result<String, String>;

#[derive(Default)]
pub struct Errands(Vec<JoinHandle<Outcome>>);

fn finish(thread: JoinHandle<Outcome>) -> Outcome {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl Errands {
    pub fn start(&mut self, work: impl FnOnce() -> Outcome + Send + 'static) {
        self.0.push(std::thread::spawn(work));
    }

    /// Tells of those that are done.
    pub fn report(&mut self, notice: &mut Notice) {
        for thread in self.0.extract_if(.., |thread| thread.is_finished()) {
            match finish(thread) {
                Ok(words) => notice.say(words),
                Err(words) => notice.complain(words),
            }
        }
    }
}

/// However the window goes, the files are finished.
impl Drop for Errands {
    fn drop(&mut self) {
        for thread in self.0.drain(..) {
            let (Ok(words) | Err(words)) = finish(thread);
            tell!("{words}");
        }
    }
}
