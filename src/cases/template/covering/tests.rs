use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::base::random::Key;

/// The number of rows, after a check of every pair by brute force.
fn checked(columns: &[Column], seed: u64) -> usize {
    let rows = rows(columns, &mut Key::seeded(seed).stream());
    assert_eq!(rows.iter().collect::<HashSet<_>>().len(), rows.len());
    for (i, a) in columns.iter().enumerate() {
        assert!(rows.iter().all(|row| (row[i] as usize) < a.values));
        for (j, b) in columns.iter().enumerate().skip(i + 1) {
            let found: HashSet<_> = rows.iter().map(|row| (row[i], row[j])).collect();
            let rivals = a.family == b.family;
            assert!(!rivals || found.iter().all(|(x, y)| x != y));
            assert_eq!(found.len(), a.values * (b.values - usize::from(rivals)));
        }
    }
    rows.len()
}

#[test]
fn the_rows_are_few() {
    // The product of the two largest columns is a lower bound; for ten of two values it is 6.
    for (sizes, most) in [
        (&[7, 4][..], 28),
        (&[3, 3, 3], 9),
        (&[3, 3, 3, 3], 10),
        (&[4, 4, 4], 16),
        (&[5, 5, 5, 5, 5], 25),
        (&[6, 6, 6, 6], 44),
        (&[10, 8, 3, 2, 2], 80),
        (&[2; 10], 8),
        (&[3; 13], 20),
        (&[10; 10], 121),
        (&[300, 40, 30], 12_100),
        (&[100; 10], 10_201),
    ] {
        let apart = sizes.iter().enumerate().map(|(family, &values)| Column { values, family });
        let rows = checked(&apart.collect::<Vec<_>>(), 0);
        assert!(rows <= most, "{sizes:?}: {rows}");
    }
    assert_eq!(checked(&[Column { values: 11, family: 0 }; 4], 0), 11 * 10);
}

#[test]
fn a_column_makes_no_pair_of_equal_values_with_one_of_its_family() {
    let columns = [(4, 0), (4, 0), (2, 1)].map(|(values, family)| Column { values, family });
    assert_eq!(pairs(&columns), (4 * 3, 4 * 3 + 4 * 2 + 4 * 2));
}

#[test]
fn a_row_whose_pairs_are_all_in_others_is_dropped() {
    let columns = [0, 1].map(|family| Column { values: 2, family });
    let mut array = Array::new(&columns);
    [[0, 0], [0, 1], [0, 0]].iter().for_each(|row| array.push(|column| row[column]));
    assert_eq!(array.finish(&mut Key::seeded(0).stream()), [[0, 0], [0, 1]]);
}

/// Any covering would pass the other tests, but a baseline pairs only with the one that it ran.
#[test]
fn a_seed_draws_the_rows_that_it_drew_in_the_first_release() {
    for (families, digest) in [
        (&[(3, 1); 6][..], 0xa187_3302),
        (&[(9, 1), (4, 3)], 0x3558_1f6a),
        (&[(6, 2), (6, 2), (2, 1)], 0xa959_f43f),
        (&[(32, 1); 4], 0x130d_05eb),
        (&[(20, 1), (7, 4)], 0x9a5d_f067),
        (&[(48, 1); 4], 0x1fcf_e6f7),
    ] {
        let slots = |(family, &(values, slots))| vec![Column { values, family }; slots];
        let columns: Vec<_> = families.iter().enumerate().flat_map(slots).collect();
        let cells = rows(&columns, &mut Key::seeded(0).stream()).concat();
        let key = cells.into_iter().fold(Key::default(), |key, cell| key.number(cell.into()));
        assert_eq!(key.digest() as u32, digest, "{families:?}");
    }
}

proptest! {
    #[test]
    fn every_pair_appears_and_rivals_differ(
        families in prop::collection::vec((1..9_usize, 1..4_usize), 0..4),
        seed: u64,
    ) {
        let slots = |(family, &(values, slots)): (usize, &(usize, usize))| {
            vec![Column { values, family }; slots.min(values)]
        };
        checked(&families.iter().enumerate().flat_map(slots).collect::<Vec<_>>(), seed);
    }
}
