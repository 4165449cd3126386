//! Two businesses in the background, and a wage that grows with the purse.

use super::cup::{Cup, Trial};

const HORIZON: i32 = 364;

#[inline]
pub fn trial(cup: &mut Cup) -> Trial {
    let (mut purse, mut repair, mut fires) = (100.0, 10, 0);
    let (mut day, mut rent_day, mut ship_day) = (0, 28, 20 + cup.roll(2, 10));
    while day < HORIZON {
        let mends = repair < 8 && purse >= 4.0;
        if mends {
            purse -= 4.0;
            day += cup.roll(1, 4);
        } else {
            day += 7;
        }
        if rent_day <= day.min(HORIZON) {
            rent_day += 28;
            purse += f64::from(repair * cup.roll(1, 4));
            repair = (repair - cup.roll(1, 3)).max(0);
            if cup.roll(1, 100) <= 5 {
                fires += 1;
                repair /= 2;
            }
        }
        if ship_day <= day.min(HORIZON) {
            ship_day += 20 + cup.roll(2, 10);
            purse += f64::from(if cup.roll(1, 6) > 1 { cup.roll(4, 6) * 4 } else { 0 } - 30);
        }
        match mends {
            _ if day > HORIZON => {}
            true => repair += cup.roll(1, 6),
            false => purse += f64::from(cup.roll(2, 6)) + f64::max(purse, 0.0) * 0.01,
        }
    }
    Trial { gold: purse - 100.0, days: HORIZON, tally: fires }
}
