use crate::*;
use soroban_sdk::{contractimpl, map, vec, Env, Map, Vec};

#[contractimpl]
impl Idioms {
    pub fn list_set(mut list: Vec<i128>, n: u32, a: i128) -> Vec<i128> {
        list.set(n, a);
        list
    }
    pub fn list_insert(mut list: Vec<i128>, n: u32, a: i128) -> (Vec<i128>, Option<i128>) {
        list.insert(n, a);
        (list.clone(), list.get(1))
    }
    pub fn list_remove(mut list: Vec<i128>, n: u32) -> (bool, u32, Vec<i128>) {
        (list.remove(n).is_some(), list.len(), list)
    }
    pub fn list_ends(mut list: Vec<i128>, a: i128) -> (Option<i128>, Option<i128>, Option<i128>, Vec<i128>) {
        let back = list.pop_back();
        list.push_front(a);
        (back, list.last(), list.pop_front(), list)
    }
    pub fn list_unchecked(mut list: Vec<i128>) -> (i128, i128) {
        (list.pop_back_unchecked(), list.first_unchecked())
    }
    pub fn list_slice(list: Vec<i128>, n: u32, m: u32) -> (Vec<i128>, Vec<i128>) {
        (list.slice(n..m), list.slice(n..))
    }
    pub fn list_append(env: Env, list: Vec<i128>, a: i128) -> (Vec<i128>, u32, bool) {
        let mut longer = vec![&env, a];
        longer.append(&list);
        longer.extend_from_array([1, 2]);
        (longer.clone(), longer.len() - list.len(), longer.contains(3))
    }
    pub fn list_search(list: Vec<i128>, a: i128) -> (Option<u32>, Option<u32>, Option<u32>) {
        (list.first_index_of(a), list.last_index_of(a), list.iter().position(|x| x > a).map(|at| at as u32))
    }
    pub fn list_element_is_a_copy(env: Env, a: i128) -> Vec<Pair> {
        let pairs = vec![&env, Pair { left: a, right: 1 }];
        let mut copy = pairs.get(0).unwrap();
        copy.left = 8;
        for mut each in pairs.iter() {
            each.right = copy.left;
            let _ = each.right;
        }
        pairs
    }
    pub fn list_grows_in_loop(mut list: Vec<i128>) -> Vec<i128> {
        for x in list.clone() {
            if x > 1 {
                list.push_back(list.len() as i128);
            }
        }
        list
    }
    pub fn list_sort(mut list: Vec<i128>) -> Vec<i128> {
        for i in 1..list.len() {
            let mut j = i;
            while j > 0 && list.get_unchecked(j - 1) > list.get_unchecked(j) {
                let held = list.get_unchecked(j);
                list.set(j, list.get_unchecked(j - 1));
                list.set(j - 1, held);
                j -= 1;
            }
        }
        list
    }
    pub fn arrays(a: i128, n: u32, m: u32) -> (i128, i128) {
        let mut cells = [a, 1, 2];
        cells[n as usize] = 7;
        for cell in cells.iter_mut() {
            *cell /= 2;
        }
        (cells[m as usize % 3], cells.iter().sum())
    }
    pub fn adapters(env: Env, list: Vec<i128>, n: u32) -> Vec<i128> {
        Vec::from_iter(&env, list.iter().rev().skip(1).take(n as usize).map(|x| x / 2))
    }
    pub fn lazy_adapters(list: Vec<i128>) -> Option<i128> {
        list.iter().map(|x| 6 / x).find(|x| *x > 1)
    }
    pub fn lazy_take(list: Vec<i128>) -> i128 {
        list.iter().map(|x| 6 / x).take(1).sum()
    }
    pub fn counted_adapters(list: Vec<i128>, n: u32) -> (i128, Option<u32>) {
        let mut digits = 0;
        for (index, x) in list.iter().filter(|x| 6 / x != 3).skip(1).enumerate().take(n as usize) {
            if x == 1 {
                continue;
            }
            digits = digits * 10 + index as i128 + x % 5;
        }
        (digits, list.iter().filter(|x| *x > 0).position(|x| x > 1).map(|at| at as u32))
    }
    pub fn extremes(list: Vec<i128>) -> (Option<i128>, Option<i128>, u32) {
        (list.iter().max(), list.iter().min(), list.iter().filter(|x| *x > 0).count() as u32)
    }
    pub fn while_adapters(list: Vec<i128>) -> (u32, Option<i128>) {
        (list.iter().take_while(|x| *x > 0).count() as u32, list.iter().skip_while(|x| *x > 0).last())
    }
    pub fn sums(list: Vec<i128>) -> (i128, i128) {
        (list.iter().sum(), list.iter().product())
    }
    pub fn checked_sum(list: Vec<i128>) -> Option<i128> {
        list.iter().try_fold(0i128, |sum, x| sum.checked_add(x))
    }
    pub fn zipped(list: Vec<i128>) -> bool {
        list.iter().zip(list.iter().skip(1)).all(|(x, y)| x <= y)
    }
    pub fn stepped(n: u32) -> u32 {
        let mut digits = 0;
        for i in (0..n % 9).step_by(2).rev() {
            digits = digits * 10 + i;
        }
        digits
    }
    pub fn by_hand(list: Vec<i128>) -> (Option<i128>, Option<i128>, u32) {
        let mut rest = list.iter();
        (rest.next(), rest.next(), rest.count() as u32)
    }
    pub fn for_each(list: Vec<i128>) -> i128 {
        let mut last = 0;
        list.iter().filter_map(|x| x.checked_sub(1)).for_each(|x| last = x - last / 2);
        last
    }
    pub fn map_rows(env: Env, a: i128, b: i128) -> (Option<i128>, u32, bool, Map<i128, i128>) {
        let mut rows = map![&env, (1, 10), (a, 20)];
        rows.set(b, 30);
        let removed = rows.remove(2).is_some();
        (rows.get(a), rows.len(), removed, rows)
    }
    pub fn map_count(env: Env, list: Vec<i128>) -> (Vec<i128>, Vec<u32>) {
        let mut counts: Map<i128, u32> = Map::new(&env);
        for x in list {
            counts.set(x, counts.get(x).unwrap_or(0) + 1);
        }
        (counts.keys(), counts.values())
    }
    pub fn map_order(env: Env, a: i128, b: i128) -> i128 {
        let mut digits = 0;
        for (_, digit) in Map::from_array(&env, [(a, 1i128), (b, 2), (1, 3)]) {
            digits = digits * 10 + digit;
        }
        digits
    }
    pub fn map_unchecked(env: Env, a: i128, b: i128) -> i128 {
        let mut rows = map![&env, (1i128, 10i128), (2, 20), (3, 30)];
        rows.remove_unchecked(a);
        rows.get_unchecked(b)
    }
}
