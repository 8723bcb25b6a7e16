//! Programs of any size that are both SysY and C.

/// Functions of 20 lines, each with a line `int seed = 1;` to type in.
pub(crate) fn functions(count: usize) -> String {
    (0..count).map(function).collect()
}

fn function(number: usize) -> String {
    let step = number % 7 + 2;
    let limit = number % 89 + 10;
    let callee = match number {
        0 => "n".into(),
        _ => format!("walk{}(grid, n - 1)", number / 2),
    };

    format!(
        "int walk{number}(int grid[][16], int n) {{
    int seed = 1;
    int row = 0, best = -{limit};
    while (row < n) {{
        int column = 1, sum = grid[row][0] + seed;
        while (column < 16 && sum != {limit}) {{
            sum = sum * {step} + grid[row][column] - grid[row][column - 1];
            if (sum % {step} == 0 || sum > best) {{
                grid[row][column] = sum / {limit};
            }} else {{
                best = best + column * row;
            }}
            column = column + 1;
        }}
        if (sum > best) best = sum;
        row = row + 1;
    }}
    return best + {callee};
}}

"
    )
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

pub(crate) fn statements(count: usize) -> String {
    let body = lines(count, |n| match n % 3 {
        0 => format!("x = x * {n} + a[y % 64];"),
        1 => format!("if (x > {n}) y = y + x; else a[{}] = y;", n % 64),
        _ => format!("while (y > {n}) y = y / 2;"),
    });
    format!("int f(int a[], int x, int y) {{\n{body}return x + y;\n}}\n")
}

/// The rows of a table of bytes, as `xxd -i` writes them.
pub(crate) fn table_rows(bytes: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut rows = String::new();

    for number in 1..=bytes {
        let after = if number % 12 == 0 { "\n  " } else { " " };
        rows += &format!("{:#04x},{after}", random.u8(..));
    }
    rows
}

pub(crate) fn live_variables(count: usize) -> String {
    let loads = lines(count, |n| format!("int v{n} = a[{n}];"));
    let updates = lines(count, |n| format!("v{n} = v{n} + v{};", (n + 1) % count));
    let stores = lines(count, |n| format!("a[{n}] = v{n};"));
    format!(
        "void f(int a[], int n) {{\n{loads}while (n > 0) {{\n{updates}n = n - 1;\n}}\n{stores}}}\n"
    )
}

pub(crate) fn nesting(depth: usize) -> String {
    let open = lines(depth, |n| {
        format!("{} (a[{n}] < x) {{ x = x - a[{n}];", ["if", "while"][n % 2])
    });
    format!(
        "int f(int a[], int x) {{\n{open}{}\nreturn x;\n}}\n",
        "}".repeat(depth)
    )
}
