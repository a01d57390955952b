//! The threads on which programs are read and evaluated.

use std::sync::OnceLock;

use super::Error;

/// Runs `work` on threads with room for the deepest input that the limits allow.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Error> {
    const STACK_BYTES: usize = if cfg!(debug_assertions) {
        96 << 20
    } else {
        16 << 20
    };
    static POOL: OnceLock<Result<rayon::ThreadPool, rayon::ThreadPoolBuildError>> = OnceLock::new();
    let build = || {
        rayon::ThreadPoolBuilder::new()
            .stack_size(STACK_BYTES)
            .build()
    };
    let pool = POOL.get_or_init(build).as_ref().map_err(Error::Threads)?;
    Ok(pool.install(work))
}
