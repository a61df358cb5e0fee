//! The high half of a 64-bit product, from products of 32-bit halves (Hacker's Delight, section 8-2).

use crate::compile::backend::{Backend, Binary};

const LOW_HALF: i64 = 0xffff_ffff;

fn halves<B: Backend>(backend: &mut B, value: B::Value) -> [B::Value; 2] {
    let [shift, mask] = [32, LOW_HALF].map(|constant| backend.constant(constant));
    [backend.binary(Binary::ShiftRight, value, shift), backend.binary(Binary::And, value, mask)]
}

fn multiply_add<B: Backend>(backend: &mut B, left: B::Value, right: B::Value, more: B::Value) -> B::Value {
    let product = backend.binary(Binary::Multiply, left, right);
    backend.binary(Binary::Add, product, more)
}

/// Unsigned. A right factor that `is_small`, below 2^32, takes half the work.
pub fn high<B: Backend>(backend: &mut B, left: B::Value, right: B::Value, is_small: bool) -> B::Value {
    let [a_high, a_low] = halves(backend, left);
    let [b_high, b_low] = if is_small { [right; 2] } else { halves(backend, right) };
    let lowest = backend.binary(Binary::Multiply, a_low, b_low);
    let [carry, _] = halves(backend, lowest);
    let middle = multiply_add(backend, a_high, b_low, carry);
    let [middle_high, middle_low] = halves(backend, middle);
    if is_small {
        return middle_high;
    }
    let other_middle = multiply_add(backend, a_low, b_high, middle_low);
    let [carry, _] = halves(backend, other_middle);
    let top = multiply_add(backend, a_high, b_high, middle_high);
    backend.binary(Binary::Add, top, carry)
}

/// Whether `product` is not the whole signed product. The signed high half is the unsigned one, less each factor if the
/// other is negative, and must be all the product's sign.
pub fn overflowed<B: Backend>(backend: &mut B, left: B::Value, right: B::Value, product: B::Value) -> B::Value {
    let (mut top, shift) = (high(backend, left, right, false), backend.constant(63));
    for (factor, other) in [(left, right), (right, left)] {
        let sign = backend.binary(Binary::ShiftRightSigned, factor, shift);
        let excess = backend.binary(Binary::And, sign, other);
        top = backend.binary(Binary::Subtract, top, excess);
    }
    let sign = backend.binary(Binary::ShiftRightSigned, product, shift);
    backend.binary(Binary::Unequal, top, sign)
}
