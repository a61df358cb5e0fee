//! Looks up every name of a scenario again, when a setting has changed which built-in files come first.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::types::Type;

use super::alter::read_anew;
use super::catalog::Catalog;
use super::parts::edited_again;
use super::{Entry, Scenario};

impl Scenario {
    /// Earlier settings are made again. `span` is that of the latest.
    pub(super) fn follow_variant(&mut self, span: Span) -> Result<()> {
        let Some(libraries) = self.catalog.libraries.under(&self.params, span)? else { return Ok(()) };
        let old = std::mem::replace(&mut self.catalog, Catalog::new(libraries));
        for entry in self.sides.iter_mut().flat_map(|side| &mut side.entries) {
            *entry = read_again(&self.catalog, entry)?;
        }
        self.look_up_names(span)?;
        let catalog = self.catalog.clone();
        for summon in &mut self.catalog.summons {
            if let Some(earlier) = old.summons.iter().find(|earlier| earlier.key == summon.key) {
                summon.entry = read_again(&catalog, &earlier.entry)?;
            }
        }
        for (mention, record) in &mut self.catalog.records {
            for made in self.edits.get(&Some(mention.clone())).into_iter().flatten() {
                *record = edited_again(&catalog, &Type::Record(mention.0), record, &made.path, &made.edit)?;
            }
        }
        Ok(())
    }
}

fn read_again(catalog: &Catalog, entry: &Entry) -> Result<Entry> {
    let written = (!entry.is_from_library).then_some(&*entry.written);
    Ok(Entry { new_model: entry.new_model.clone(), ..read_anew(catalog, entry, written, &entry.edits)? })
}
