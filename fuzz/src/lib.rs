//! What the fuzz targets do with an input. Any panic is a fault, as is a result that does not
//! survive saving and loading.

pub mod files;
pub mod shapes;
pub mod stored;
