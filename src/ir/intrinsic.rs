//! The operations on lists and text that languages share, under whatever names.

/// Each works on a receiver. A callback is given an entry, its index and the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// Calls a function with the value of an output or a promise.
    Apply,

    Map,
    FlatMap,
    Filter,
    Find,
    FindIndex,
    Any,
    All,
    Reduce,
    Flatten,
    /// The entries, as a new list.
    Items,
    /// A pair of index and entry for each entry.
    Enumerate,
    /// An object, from a list of pairs of key and value.
    FromPairs,
    IndexOf,
    /// A negative index counts from the end.
    At,
    Join,
    Sorted,
    Reversed,
    Spliced,

    // These change the list.
    Append,
    /// Like `Append`, but gives the list and not its length.
    Add,
    Prepend,
    Sort,
    Reverse,
    Fill,
    Splice,
    PopFirst,
    PopLast,
    Remove,
    Clear,

    // For lists and for text.
    Concat,
    Slice,
    Contains,

    ToText,
    Lowercase,
    Uppercase,
    Trim,
    ReplaceFirst,
    ReplaceAll,
    /// Like `Slice`, but a negative bound is the start.
    Substring,
    StartsWith,
    EndsWith,
    Split,
    /// Tries a pattern on text. The answer is never known.
    Matches,
}
