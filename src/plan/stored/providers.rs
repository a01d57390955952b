//! The provider block that a state's instance needs in order to be deleted.

use crate::model::{Address, Answer, Program};
use crate::plan::{Earlier, Failure, Risk};

impl Earlier<'_> {
    /// For an instance that is gone. An aliased provider block has to outlive its resources, unless their own block
    /// stays and names another. `address` is where the moves put it.
    pub(in crate::plan) fn lacks_provider(
        &self,
        address: &Address,
        program: &Program,
    ) -> Option<Risk> {
        let alias = self.marks()?.provider_alias.as_deref()?;
        let has_provider = program.providers.iter().any(|provider| {
            provider
                .name
                .rsplit_once('.')
                .is_some_and(|(_, own)| own == alias)
        });
        let mut addresses = program.resources.iter().map(|resource| &resource.address);
        let block = address.block_name();
        if has_provider || addresses.any(|other| other.block_name() == block) {
            return None;
        }
        Risk::of(Failure::ProviderGone, Answer::Yes)
    }
}
