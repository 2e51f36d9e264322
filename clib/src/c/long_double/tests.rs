use cuport::printf::format;

use super::LongDouble;

fn printed(template: &str, value: LongDouble) -> String {
    String::from_utf8(format(template.as_bytes(), &[value.into()])).unwrap()
}

#[test]
fn a_double_survives_the_round_trip_and_prints_alike() {
    let mut bits = 1_u64;
    for _ in 0..300 {
        bits = bits.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let value = f64::from_bits(bits >> (bits & 3));
        assert_eq!(LongDouble::from(value).to_f64().to_bits(), value.to_bits());
        for template in ["%Lf", "%.0Le", "%.25Lg"] {
            assert_eq!(
                printed(template, value.into()).as_bytes(),
                format(template.as_bytes(), &[value.into()])
            );
        }
    }
}

#[test]
fn the_extremes_parse_as_they_print() {
    let least = LongDouble::MIN_POSITIVE * LongDouble::EPSILON;
    for value in [LongDouble::MAX, LongDouble::MIN, LongDouble::MIN_POSITIVE, least] {
        assert_eq!(LongDouble::parse(printed("%.21Lg", value).as_str()), value);
    }
    assert_eq!(LongDouble::MAX * 2.into(), LongDouble::INFINITY);
    assert!(least.is_nonzero() && !(least / 2.into()).is_nonzero());
}
