//! Names the steps of a plan, and groups them as a reviewer sees and approves them.

mod action;
mod entries;
mod ids;
mod names;
mod offers;

pub use self::action::{Action, kind_of, name_of};
pub use self::entries::{Entry, Rank, children_reached, doubt_of, entries, rank, words_of};
pub use self::ids::{SHOWN_ID, identify};
pub use self::names::{names_of_stack, title_of};
pub use self::offers::{Offer, cover, make_offers};
