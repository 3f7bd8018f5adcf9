//! What jostle relies on in slotmap, and slotmap does not promise. Run these before allowing another minor version.

use jostle::BodyId;
use serde_json::json;
use slotmap::{Key, KeyData, SlotMap};

type Map = SlotMap<BodyId, char>;

/// Makes a key without `from_ffi`, which is under test.
fn key(slot: u32, version: u32) -> BodyId {
    serde_json::from_value(json!({"idx": slot, "version": version})).unwrap()
}

fn filled(values: &str) -> Map {
    let mut map = Map::with_key();
    values.chars().for_each(|value| _ = map.insert(value));
    map
}

/// The world's columns are indexed by the slot, and mark an empty one by an even version.
#[test]
fn a_key_is_an_odd_version_above_a_slot_that_counts_from_one() {
    let mut map = Map::with_key();
    let [first, second] = ['a', 'b'].map(|value| map.insert(value));
    map.remove(first);
    let reused = map.insert('c');
    let highest = key(0x3fff_ffff, u32::MAX);
    let layouts =
        [(first, 0x1_0000_0001), (second, 0x1_0000_0002), (reused, 0x3_0000_0001), (highest, 0xffff_ffff_3fff_ffff)];
    for (id, bits) in layouts {
        assert_eq!(id.data().as_ffi(), bits);
        assert_eq!(BodyId::from(KeyData::from_ffi(bits)), id);
    }
}

/// Contacts are sorted by slot, and promised in order of id.
#[test]
fn keys_order_by_slot_and_then_by_version() {
    let keys = [key(1, 1), key(1, 3), key(1, u32::MAX), key(2, 1), key(256, 1), key(0x3fff_ffff, 1)];
    assert!(keys.is_sorted_by(|a, b| a < b));
}

/// Bodies are listed and saved in order of id.
#[test]
fn iteration_is_by_slot_whatever_the_order_of_insertion() {
    let mut map = filled("abcde");
    for slot in [2, 1, 4] {
        map.remove(key(slot, 1)).unwrap();
    }
    map.insert('f');
    map.insert('g');
    let listed: Vec<_> = map.iter().map(|(id, &value)| (id, value)).collect();
    assert_eq!(listed, [(key(1, 3), 'g'), (key(3, 1), 'c'), (key(4, 3), 'f'), (key(5, 1), 'e')]);
}

/// A snapshot, or a loaded world, must issue the ids that the original would.
#[test]
fn the_last_slot_emptied_is_filled_first_in_copies_too() {
    let mut map = filled("abcde");
    for slot in [2, 5, 1, 3] {
        map.remove(key(slot, 1)).unwrap();
    }
    let mut overwritten = filled("stuvwxyz");
    overwritten.remove(key(7, 1)).unwrap();
    overwritten.clone_from(&map);
    for mut map in [map.clone(), overwritten, map] {
        assert_eq!(['n'; 5].map(|value| map.insert(value)), [key(3, 3), key(1, 3), key(5, 3), key(2, 3), key(6, 1)]);
    }
}

/// A lone id is saved as its key, and the loader gives a map its old versions by way of the map's saved form.
#[test]
fn keys_and_maps_are_saved_as_slots_with_versions() {
    assert_eq!(serde_json::to_string(&key(2, 7)).unwrap(), r#"{"idx":2,"version":7}"#);
    assert_eq!(postcard::to_allocvec(&key(2, 7)).unwrap(), [2, 7]);

    // By position, as the loader gives them: a value and then a version, starting with an empty slot 0.
    let mut map: Map = serde_json::from_value(json!([[null, 0], ["a", 5], ["b", u32::MAX]])).unwrap();
    assert!(map.iter().eq([(key(1, 5), &'a'), (key(2, u32::MAX), &'b')]));
    map.remove(key(2, u32::MAX));
    assert_eq!(['n'; 2].map(|value| map.insert(value)), [key(2, 1), key(3, 1)]);
}
