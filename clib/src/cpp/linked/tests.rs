use std::collections::{BTreeMap, BTreeSet};

use cuport::memory::Storable;

use super::*;
use crate::cpp::string::{Characters, CppString};
use crate::{Object, Scoped};

fn numbers(seed: u64) -> impl Iterator<Item = u64> {
    let step = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(seed), step).map(|state| state >> 33)
}

fn keys<K: Storable>(container: &impl Linked) -> Vec<K> {
    container.begin().up_to(container.end()).map(|place| place.element::<K>().read()).collect()
}

#[test]
fn maps_follow_a_btree_map_through_changes_and_copies() {
    let mut sorted = Scoped::new(Map::<i32, i64, Natural>::new());
    let mut hashed = Scoped::new(UnorderedMap::<i32, i64, Natural>::new());
    let mut model = BTreeMap::new();
    for (turn, number) in numbers(1).take(20_000).enumerate() {
        let key = (number / 8 % 400) as i32 - 200;
        match number % 8 {
            0..4 => {
                *model.entry(key).or_insert(0) += 1;
                for value in [sorted.entry(key), hashed.entry(key)] {
                    value.write(value.read() + 1);
                    assert_eq!(value.read(), model[&key]);
                }
            }
            4..7 => assert_eq!(
                [sorted.remove(key), hashed.remove(key)],
                [model.remove(&key).iter().len() as u64; 2]
            ),
            _ => {
                let key_at = |place: Cursor| (place != sorted.end()).then(|| place.element::<i32>().read());
                assert_eq!(key_at(sorted.lower_bound(key)), model.range(key..).next().map(|it| *it.0));
                assert_eq!(key_at(sorted.upper_bound(key)), model.range(key + 1..).next().map(|it| *it.0));
                assert_eq!(hashed.contains(key), model.contains_key(&key));
            }
        }
        if turn % 1000 == 0 {
            sorted = Scoped::new(Object::copy(sorted.ptr().cast_const()));
            hashed = Scoped::new(Object::copy(hashed.ptr().cast_const()));
            assert_eq!(keys::<i32>(&*sorted), Vec::from_iter(model.keys().copied()));
            assert_eq!(BTreeSet::from_iter(keys::<i32>(&*hashed)), model.keys().copied().collect());
        }
    }
}

#[test]
fn strings_are_in_the_order_of_their_bytes() {
    let (map, mut model) = (Scoped::new(Map::<CppString, u8, Natural>::new()), BTreeSet::new());
    let mut source = numbers(2);
    for length in numbers(3).take(3000) {
        let text: Vec<u8> =
            source.by_ref().take(length as usize % 11).map(|it| [0, 0, 0, 0, 200][it as usize % 5]).collect();
        map.entry(Scoped::new(CppString::new(text.clone())).ptr().read());
        model.insert(text);
    }
    let found: Vec<Vec<u8>> = keys::<CppString>(&*map).iter().map(|key| key.characters().into()).collect();
    assert_eq!(found, Vec::from_iter(model));
}

#[test]
fn floats_are_in_order_and_have_one_zero() {
    let map = Scoped::new(Map::<f32, u8, Natural>::new());
    for key in [1.5, -0.0, f32::INFINITY, -2.0, 0.0, -1e-40, f32::NEG_INFINITY] {
        map.entry(key);
    }
    assert_eq!(keys::<f32>(&*map), [f32::NEG_INFINITY, -2.0, -1e-40, 0.0, 1.5, f32::INFINITY]);
}

#[test]
#[should_panic(expected = "not in this container")]
fn an_iterator_of_another_map_is_refused() {
    let maps = [(); 2].map(|()| Scoped::new(Map::<i32, u8, Natural>::new()));
    maps.iter().for_each(|map| _ = map.entry(1));
    maps[0].erase(maps[1].begin());
}
