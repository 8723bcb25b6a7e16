//! The entries that describe C's types. Each type is described once.
//!
//! ```text
//! const char *      PointerType → ConstType → BaseType "char"
//! ```
//!
//! A typedef name is described as the type that it stands for, and an enum as its integer type.

use std::sync::Arc;

use glassc_hir::{Field, IntKind, ItemId, Length, Record, RecordId, Signature, Ty, TyKind};
use rustc_hash::FxHashMap;

use super::dwarf::{Attribute, Entry, EntryId, Tag, Value};

/// Finds the definition of a struct or a union, as an item sees it. A pointer's type has none.
pub(crate) type Records<'a> = &'a dyn Fn(ItemId, &RecordId) -> Option<Arc<Record>>;

/// The standard's `DW_ATE_…`.
enum Encoding {
    Boolean = 0x02,
    Float = 0x04,
    Signed = 0x05,
    SignedChar = 0x06,
    Unsigned = 0x07,
    UnsignedChar = 0x08,
}

/// The entries that others refer to.
pub(super) struct SharedEntries<'a> {
    records: Records<'a>,
    /// In the order of their ids.
    entries: Vec<Entry>,
    ids: FxHashMap<Entry, EntryId>,
    record_ids: FxHashMap<*const Record, EntryId>,
    /// The records that have an entry, but no members yet. They may point to each other.
    unfinished: Vec<Unfinished>,
}

struct Unfinished {
    id: EntryId,
    record: Arc<Record>,
    item: ItemId,
}

impl<'a> SharedEntries<'a> {
    pub(super) fn new(records: Records<'a>) -> Self {
        Self {
            records,
            entries: Vec::new(),
            ids: FxHashMap::default(),
            record_ids: FxHashMap::default(),
            unfinished: Vec::new(),
        }
    }

    /// A reference to `entry`, or to an equal one from before.
    pub(super) fn share(&mut self, entry: Entry) -> Value {
        if let Some(&id) = self.ids.get(&entry) {
            return Value::Reference(id);
        }

        let id = self.push(entry.clone());
        self.ids.insert(entry, id);
        Value::Reference(id)
    }

    fn push(&mut self, mut entry: Entry) -> EntryId {
        let id = EntryId(self.entries.len());
        entry.id = Some(id);
        self.entries.push(entry);
        id
    }

    pub(super) fn finish(mut self) -> Vec<Entry> {
        while let Some(Unfinished { id, record, item }) = self.unfinished.pop() {
            let pads = |field: &&Field| field.name.is_none() && field.bits.is_some();
            let fields = record.fields.iter().filter(|field| !pads(field));
            self.entries[id.0].children = fields.map(|field| self.member(field, item)).collect();
        }
        self.entries
    }

    /// A reference to a type that `item` uses. `void` has none.
    pub(super) fn type_of(&mut self, ty: &Ty, item: ItemId) -> Option<Value> {
        let mut described = self.unqualified(ty, item);

        // The qualifiers of an array are those of its elements.
        for (holds, tag) in [
            (ty.is_const(), Tag::ConstType),
            (ty.is_volatile(), Tag::VolatileType),
        ] {
            if holds && !ty.is_array() {
                described = Some(self.share(Entry::new(tag).with(Attribute::Type, described)));
            }
        }
        described
    }

    fn unqualified(&mut self, ty: &Ty, item: ItemId) -> Option<Value> {
        let entry = match ty.kind() {
            TyKind::Error | TyKind::Void => return None,
            TyKind::Int(_) | TyKind::Float(_) => base_type(ty),
            TyKind::Pointer(pointee) => Entry::new(Tag::PointerType)
                .with(Attribute::ByteSize, ty.size().map(Value::Number))
                .with(Attribute::Type, self.type_of(pointee, item)),
            TyKind::Array(element, length) => self.array(element, *length, item),
            TyKind::Function(signature) => self.function(signature, item),
            TyKind::Record(id, definition) => {
                let definition = definition.clone().or_else(|| (self.records)(item, id));
                return Some(self.record(id, definition, item));
            }
        };
        Some(self.share(entry))
    }

    fn array(&mut self, element: &Ty, length: Length, item: ItemId) -> Entry {
        let count = match length {
            Length::Known(count) => Some(Value::Number(count)),
            Length::Unknown | Length::Variable(_) => None,
        };

        let mut entry =
            Entry::new(Tag::ArrayType).with(Attribute::Type, self.type_of(element, item));
        let indices = Entry::new(Tag::SubrangeType).with(Attribute::Count, count);
        entry.children.push(indices);
        entry
    }

    fn function(&mut self, signature: &Signature, item: ItemId) -> Entry {
        let mut entry = Entry::new(Tag::SubroutineType)
            .with_flag(Attribute::Prototyped, signature.is_prototype)
            .with(Attribute::Type, self.type_of(&signature.result, item));

        for parameter in &signature.parameters {
            let ty = self.type_of(&parameter.ty, item);
            let parameter = Entry::new(Tag::FormalParameter).with(Attribute::Type, ty);
            entry.children.push(parameter);
        }
        if signature.variadic {
            entry.children.push(Entry::new(Tag::UnspecifiedParameters));
        }
        entry
    }

    fn record(&mut self, id: &RecordId, definition: Option<Arc<Record>>, item: ItemId) -> Value {
        let tag = if id.is_union() {
            Tag::UnionType
        } else {
            Tag::StructureType
        };
        let entry = Entry::new(tag).named(id.tag().unwrap_or_default());
        let Some(record) = definition else {
            return self.share(entry.with_flag(Attribute::Declaration, true));
        };

        // The database keeps each definition alive, so no other gets its address.
        let key = Arc::as_ptr(&record);
        if !self.record_ids.contains_key(&key) {
            let id = self.push(entry.with_number(Attribute::ByteSize, record.size));
            self.record_ids.insert(key, id);
            self.unfinished.push(Unfinished { id, record, item });
        }
        Value::Reference(self.record_ids[&key])
    }

    fn member(&mut self, field: &Field, item: ItemId) -> Entry {
        let entry = Entry::new(Tag::Member)
            .named(field.name.as_deref().unwrap_or_default())
            .with(Attribute::Type, self.type_of(&field.ty, item));

        let Some(bits) = field.bits else {
            return entry.with_number(Attribute::DataMemberLocation, field.offset);
        };
        let first_bit = 8 * field.offset + u64::from(bits.shift);
        entry
            .with_number(Attribute::BitSize, bits.width)
            .with_number(Attribute::DataBitOffset, first_bit)
    }
}

fn base_type(ty: &Ty) -> Entry {
    let is_byte = ty.size() == Some(1);
    let encoding = match ty.kind() {
        TyKind::Float(_) => Encoding::Float,
        TyKind::Int(IntKind::Bool) => Encoding::Boolean,
        _ if is_byte && ty.is_signed() => Encoding::SignedChar,
        _ if is_byte => Encoding::UnsignedChar,
        _ if ty.is_signed() => Encoding::Signed,
        _ => Encoding::Unsigned,
    };

    Entry::new(Tag::BaseType)
        .named(&ty.unaliased().unqualified().to_string())
        .with(Attribute::ByteSize, ty.size().map(Value::Number))
        .with_number(Attribute::Encoding, encoding as u64)
}
