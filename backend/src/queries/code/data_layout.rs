//! Where the variables at file scope lie, as seen from each other.
//!
//! This must agree with the driver, which writes all of them, in order, after the functions.

use glassc_hir::typed::{DatumKind, Object};
use glassc_hir::{Db, Unit, is_common, is_thread_local, link_attributes, objects, section_of};

use crate::codegen::DataLayout;
use crate::emit;

#[salsa::tracked]
pub(super) fn data_layout(db: &dyn Db, unit: Unit) -> DataLayout {
    let mut layout = DataLayout::default();
    if unit.code_options(db).has_data_sections {
        return layout;
    }

    for object in objects(db, unit) {
        let name = &object.link;
        let usual = emit::usual_section(object);
        let named = section_of(db, unit, name);

        // The strings that it points to go there, and on a board so may the variable.
        if holds_address(object) {
            layout.interrupt(".rodata");
        }

        let is_elsewhere = is_common(db, unit, name) || is_thread_local(db, unit, object);
        if let Some(section) = named {
            layout.interrupt(section);
        } else if is_elsewhere || usual == ".data.rel.ro" {
            layout.interrupt(usual);
        } else {
            let asked = link_attributes(db, unit, name).align;
            let align = object.align.max(asked.unwrap_or(1));
            layout.add(name.clone(), usual, object.size.max(1), align);
        }
    }
    layout
}

fn holds_address(object: &Object) -> bool {
    let mut data = object.data.iter();
    data.any(|datum| matches!(datum.kind, DatumKind::Address(_)))
}
