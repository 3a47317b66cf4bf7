//! The desktop's dialog for choosing a file. The game goes on while it is open.

use std::path::PathBuf;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use anyhow::{Context as _, Result};
use rfd::{AsyncFileDialog, FileHandle};

/// On Linux, a dialog that could not be shown cannot be told from one that was cancelled.
const NO_CHOICE: &str = if cfg!(target_os = "linux") {
    "no file was chosen. If no chooser appeared, install zenity, or drop the file on the window"
} else {
    "no file was chosen"
};

#[derive(Default)]
pub struct Chooser(Option<Pin<Box<dyn Future<Output = Option<FileHandle>>>>>);

impl Chooser {
    pub fn open(&mut self) {
        self.0.get_or_insert_with(|| {
            let dialog = AsyncFileDialog::new()
                .set_title("Open a picture or a replay")
                .add_filter("Pictures and replays", &["png", "PNG", "json"]);
            Box::pin(dialog.pick_file())
        });
    }

    /// The chosen file and its bytes, once the dialog has closed.
    pub fn poll(&mut self) -> Result<Option<(PathBuf, Vec<u8>)>> {
        let mut context = Context::from_waker(Waker::noop());
        let state = self.0.as_mut().map(|dialog| dialog.as_mut().poll(&mut context));
        let Some(Poll::Ready(choice)) = state else { return Ok(None) };
        self.0 = None;
        let path = PathBuf::from(choice.context(NO_CHOICE)?);
        let bytes = super::read(&path)?;
        Ok(Some((path, bytes)))
    }
}
