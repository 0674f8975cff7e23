//! The wording and tables that the program shares with the library.
//!
//! They are no part of the library's API, so the program compiles the same files for itself.

#[path = "../../text/choices.rs"]
mod choices;
#[path = "../../text/comments.rs"]
mod comments;
#[path = "../../text/count.rs"]
mod count;
#[path = "../../text/json_text.rs"]
mod json_text;
#[path = "../../text/table.rs"]
mod table;

use isakit::printable;

pub use self::choices::suggestion;
pub use self::comments::without_comments;
pub use self::count::{counted, some_of};
pub use self::json_text::json_text;
pub use self::table::Table;
