//! Tests of layout and packing.

use super::*;
use proptest::prelude::*;

/// A stand-in for PHP's values. A node is a record if it has names, and otherwise a list.
#[derive(Debug, Clone, PartialEq)]
enum Tree {
    Number(Number),
    Node(Vec<String>, Vec<Tree>),
}

impl<'a> Input for &'a Tree {
    type Items = std::slice::Iter<'a, Tree>;

    fn number(self) -> Option<Number> {
        if let Tree::Number(number) = self { Some(*number) } else { None }
    }

    fn items(self) -> Option<Self::Items> {
        if let Tree::Node(_, items) = self { Some(items.iter()) } else { None }
    }

    fn field(self, name: &str) -> Option<Self> {
        let Tree::Node(names, items) = self else { return None };
        names.iter().position(|known| known == name).map(|index| &items[index])
    }

    fn type_name(self) -> String {
        "tree".into()
    }
}

struct Trees;

impl Output for Trees {
    type Value = Tree;

    fn number(&self, number: Number) -> Tree {
        Tree::Number(number)
    }

    fn list(&self, items: impl ExactSizeIterator<Item = Tree>) -> Tree {
        Tree::Node(Vec::new(), items.collect())
    }

    fn record<'a>(&self, fields: impl ExactSizeIterator<Item = (&'a str, Tree)>) -> Tree {
        let (names, items) = fields.map(|(name, value)| (name.to_owned(), value)).unzip();
        Tree::Node(names, items)
    }
}

fn builtin(name: &str) -> Type {
    Type::builtin(name).unwrap()
}

fn any_type() -> impl Strategy<Value = Type> {
    let leaf = (1..12usize, prop::sample::select(vec![1u8, 2, 3, 4, 8, 16]))
        .prop_map(|(scalar, lanes)| Type::Number(Scalar::ALL[scalar], lanes));
    leaf.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            (inner.clone(), 1..4usize).prop_map(|(element, length)| Type::array(element, length).unwrap()),
            (prop::collection::vec(inner, 1..4), any::<bool>(), any::<u64>()).prop_map(|(types, packed, id)| {
                let fields = [&b"a"[..], b"b", b"c"].into_iter().zip(types).collect();
                Type::structure(format!("S{id}").as_bytes(), fields, packed).unwrap()
            }),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn values_survive_packing(ty in any_type(), seed in any::<u8>()) {
        // Bytes below 0x70 never spell a NaN, which would not compare equal.
        let bytes: Vec<u8> = (0..ty.size()).map(|i| ((i * 37 + usize::from(seed)) % 0x70) as u8).collect();
        let values = unpack_all(&ty, &bytes, &Trees);
        let mut packed = vec![0xff; ty.size()];
        pack_one(&ty, values.items().unwrap().next().unwrap(), &mut packed).unwrap();
        prop_assert!(!packed.contains(&0xff), "padding was left unwritten");
        prop_assert_eq!(unpack_all(&ty, &packed, &Trees), values);
    }

    #[test]
    fn fields_are_aligned_and_apart(ty in any_type()) {
        prop_assert_eq!(ty.size() % ty.alignment(), 0);
        if let Type::Struct(record) = &ty {
            let mut end = 0;
            for field in &record.fields {
                prop_assert!(field.offset >= end);
                prop_assert!(record.packed || field.offset % field.ty.alignment() == 0);
                end = field.offset + field.ty.size();
            }
            prop_assert!(end <= ty.size());
        }
    }
}

#[test]
fn three_lanes_take_the_room_of_four() {
    let ty = Type::structure(b"S", vec![(b"a", builtin("float")), (b"b", builtin("float3"))], false).unwrap();
    assert_eq!((ty.offset_of(b"b"), ty.size(), ty.alignment()), (Ok(16), 32, 16));
}

#[test]
fn names_parse_as_in_opencl_c() {
    assert_eq!(builtin("unsigned int"), builtin("uint"));
    assert_eq!(builtin("int8").size(), 32);
    for name in ["", "float1", "float5", "float04", "bool2", "Point", "unsigned float", "4"] {
        assert_eq!(Type::builtin(name), None, "{name}");
    }
}

#[test]
fn shared_members_cannot_multiply_without_bound() {
    let doubled = |ty: Type, level: usize| {
        Type::structure(format!("S{level}").as_bytes(), vec![(b"a", ty.clone()), (b"b", ty)], false)
    };
    assert!((0..20).try_fold(builtin("char"), doubled).unwrap_err().message.contains("65536 members"));
}

#[test]
fn half_rounds_once() {
    let just_above_a_tie = 1.0 + 2f64.powi(-11) + 2f64.powi(-40);
    assert_eq!(half::f16::encode(Number::Float(just_above_a_tie)).unwrap().to_bits(), 0x3c01);
    assert_eq!(half::f16::encode(Number::Float(1.0 + 2f64.powi(-11))).unwrap().to_bits(), 0x3c00);
    assert_eq!(half::f16::encode(Number::Float(65520.0)), None);
}
