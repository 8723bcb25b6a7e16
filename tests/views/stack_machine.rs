//! An evaluator for the stack machine, written from its page in the manual.

use std::collections::{HashMap, VecDeque};

#[derive(Clone, Copy)]
enum Binding {
    /// The address of a word that holds the value.
    Int(i32),
    Array(i32),
}

struct Frame<'a> {
    names: HashMap<&'a str, Binding>,
    return_to: usize,
    memory_words: usize,
}

#[derive(Default)]
struct Machine<'a> {
    memory: Vec<i32>,
    stack: Vec<i32>,
    /// The first holds the globals.
    frames: Vec<Frame<'a>>,
    input: VecDeque<i32>,
    output: String,
}

/// What the program prints, and what `main` returns. The input is a list of integers.
pub(crate) fn evaluate(code: &str, input: &[i32]) -> (String, i32) {
    let lines: Vec<Vec<&str>> = code
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let mut places = HashMap::new();
    for (position, line) in lines.iter().enumerate() {
        match **line {
            [".function", name] => places.insert(name, position),
            [label] if label.ends_with(':') => places.insert(label, position),
            _ => None,
        };
    }
    let mut machine = Machine {
        input: input.iter().copied().collect(),
        ..Machine::default()
    };
    machine.enter(0);
    lines
        .iter()
        .take_while(|line| line.first() != Some(&".function"))
        .for_each(|line| machine.step(line));
    machine.enter(lines.len());
    let mut next = places["main"];
    while let Some(line) = lines.get(next) {
        next += 1;
        match **line {
            [".function", _] => {
                let parameters = lines[next..]
                    .iter()
                    .take_while(|line| line[0] == ".param")
                    .count();
                let first = machine.stack.len() - parameters;
                machine.stack[first..].reverse();
            }
            ["jump", label] => next = places[&*format!("{label}:")],
            ["jumpif", label] => {
                next = if machine.pop() != 0 {
                    places[&*format!("{label}:")]
                } else {
                    next
                }
            }
            ["call", name] if places.contains_key(name) => {
                machine.enter(std::mem::replace(&mut next, places[name]))
            }
            ["return"] => {
                let frame = machine.frames.pop().unwrap();
                machine.memory.truncate(frame.memory_words);
                next = frame.return_to;
            }
            _ => machine.step(line),
        }
    }
    assert_eq!(machine.stack.len(), 1, "only the result of `main` is left");
    (machine.output, machine.stack[0])
}

impl<'a> Machine<'a> {
    fn enter(&mut self, return_to: usize) {
        self.frames.push(Frame {
            names: HashMap::new(),
            return_to,
            memory_words: self.memory.len(),
        });
    }

    fn pop(&mut self) -> i32 {
        self.stack.pop().unwrap()
    }

    fn declare(&mut self, name: &'a str, bytes: usize, binding: fn(i32) -> Binding) {
        self.frames
            .last_mut()
            .unwrap()
            .names
            .insert(name, binding(4 * self.memory.len() as i32));
        self.memory.resize(self.memory.len() + bytes / 4, 0);
    }

    fn binding(&self, name: &str) -> Binding {
        *self
            .frames
            .last()
            .unwrap()
            .names
            .get(name)
            .unwrap_or_else(|| &self.frames[0].names[name])
    }

    fn word(&mut self, address: i32) -> &mut i32 {
        &mut self.memory[address as usize / 4]
    }

    fn set(&mut self, name: &str, offset: i32, value: i32) {
        let (Binding::Int(address) | Binding::Array(address)) = self.binding(name);
        *self.word(address + offset) = value;
    }

    fn step(&mut self, line: &[&'a str]) {
        let result = match *line {
            [] => return,
            [label] if label.ends_with(':') => return,
            [".int", name] => return self.declare(name, 4, Binding::Int),
            [".array", name, bytes] => {
                return self.declare(name, bytes.parse().unwrap(), Binding::Array);
            }
            [".set", name, offset, value] => {
                return self.set(name, offset.parse().unwrap(), value.parse().unwrap());
            }
            [".param", name] => {
                self.step(&[".int", name]);
                return self.step(&["store", name]);
            }
            ["store", name] => {
                let value = self.pop();
                return self.set(name, 0, value);
            }
            ["assign"] => {
                let (value, address) = (self.pop(), self.pop());
                return *self.word(address) = value;
            }
            ["pop"] => return self.stack.truncate(self.stack.len() - 1),
            ["push", number] => number.parse().unwrap(),
            ["load", name] => match self.binding(name) {
                Binding::Int(address) => *self.word(address),
                Binding::Array(address) => address,
            },
            ["fetch"] => self.memory[self.stack.pop().unwrap() as usize / 4],
            ["neg"] => self.pop().wrapping_neg(),
            ["call", "getint"] => self.input.pop_front().unwrap(),
            ["call", name @ ("putint" | "putch")] => {
                let value = self.pop();
                self.output += &if name == "putch" {
                    char::from(value as u8).into()
                } else {
                    value.to_string()
                };
                0
            }
            [operator] => {
                let (right, left) = (self.pop(), self.pop());
                binary(operator, left, right)
            }
            _ => panic!("no such instruction: {line:?}"),
        };
        self.stack.push(result);
    }
}

fn binary(operator: &str, left: i32, right: i32) -> i32 {
    match operator {
        "add" => left.wrapping_add(right),
        "sub" => left.wrapping_sub(right),
        "times" => left.wrapping_mul(right),
        "div" => left.wrapping_div(right),
        "mod" => left.wrapping_rem(right),
        "eq" => (left == right).into(),
        "ne" => (left != right).into(),
        "lt" => (left < right).into(),
        "le" => (left <= right).into(),
        "gt" => (left > right).into(),
        "ge" => (left >= right).into(),
        _ => panic!("no such instruction: {operator}"),
    }
}
