//! Types programs key by key into a model of an editor, and accepts suggestions as a person would.
//!
//! In the keys, `⇥` is Tab. Both it and Enter accept the first suggestion, if the list is open. While the text between
//! `«` and `»` is typed, no list may open.

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document};

struct Editor {
    client: Client,
    document: Document,
    cursor: usize,
    /// The list that is open, the best first.
    suggestions: Vec<Value>,
}

impl Editor {
    /// `|` marks the cursor.
    fn open(name: &str, marked: &str) -> Self {
        let completion = json!({ "completionItem": { "snippetSupport": true } });
        let parameters =
            json!({ "capabilities": { "textDocument": { "completion": completion } } });
        let mut client = Client::start_with(&[("shapes.h", "")], parameters);
        Self {
            document: client.open(name, &marked.replace('|', "")),
            client,
            cursor: marked.find('|').unwrap(),
            suggestions: Vec::new(),
        }
    }

    fn press(&mut self, key: char) {
        let first = std::mem::take(&mut self.suggestions).into_iter().next();
        match (key, first) {
            ('⇥' | '\n', Some(item)) => self.accept(&item),
            ('⇥', None) => panic!("nothing is offered in\n{}", self.document.text),
            _ => {
                self.write(&key.to_string());
                self.suggest(key);
            }
        }
    }

    fn write(&mut self, text: &str) {
        self.client.insert(&mut self.document, self.cursor, text);
        self.cursor += text.len();
    }

    fn suggest(&mut self, key: char) {
        let triggers = &self.client.capabilities["completionProvider"]["triggerCharacters"];
        let context = if triggers.as_array().unwrap().contains(&json!(key)) {
            json!({ "triggerKind": 2, "triggerCharacter": key })
        } else if key.is_alphanumeric() || key == '_' {
            json!({ "triggerKind": 1 })
        } else {
            return;
        };

        let request = json!({
            "textDocument": { "uri": self.document.uri },
            "position": self.document.position_of(self.cursor),
            "context": context,
        });
        let answer = self.client.request("textDocument/completion", request);
        self.suggestions = answer["items"].as_array().cloned().unwrap_or_default();
    }

    /// Of the snippet syntax, only `$0` is known here.
    fn accept(&mut self, item: &Value) {
        let start = self.document.offset(&item["textEdit"]["range"]["start"]);
        let text = item["textEdit"]["newText"].as_str().unwrap();
        let (before, after) = text.split_once("$0").unwrap_or((text, ""));

        let old = self.document.text.clone();
        let new = [&old[..start], before, after, &old[self.cursor..]].concat();
        self.client.replace(&mut self.document, &old, &new);
        self.cursor = start + before.len();
    }

    #[track_caller]
    fn type_keys(&mut self, keys: &str) {
        let mut is_quiet = false;
        for key in keys.chars() {
            match key {
                '«' | '»' => is_quiet = key == '«',
                _ => self.press(key),
            }
            if is_quiet && key != '«' {
                let first = self.suggestions.first().map(|item| &item["label"]);
                assert_eq!(first, None, "in\n{}", self.document.text);
            }
        }
    }
}

/// Each line is keys and the text that they mean, or else is both. It is typed at the end of the file, and before
/// other code.
#[track_caller]
fn check(name: &str, lines: &[&str]) {
    let mut keys = String::new();
    let mut meant = String::new();
    for line in lines {
        let (typed, text) = line.split_once("  →  ").unwrap_or((line, line));
        keys += &format!("{typed}\n");
        meant += &format!("{}\n", text.replace(['«', '»'], ""));
    }

    for below in ["", "\nint last(int count) {\n    return count;\n}\n"] {
        let mut editor = Editor::open(name, &format!("|{below}"));
        editor.type_keys(&keys);
        assert_eq!(editor.document.text, meant.clone() + below);
    }
}

#[test]
fn a_sysy_program() {
    check(
        "a.sy",
        &[
            "con⇥ int «LIMIT» = «10»;  →  const int LIMIT = 10;",
            "int «count», «cnt",
            "    »= «0»; «// count the rows",
            "/* count",
            "   the rows */»",
            "float «ratio» = «1.e3» + «0x1.fp1»;",
            "void «show»(int «co», int «cells»[]) {",
            "    if (co > LI⇥) ret⇥;  →      if (co > LIMIT) return;",
            "    puti⇥cel⇥[co]);  →      putint(cells[co]);",
            "    putf(«\"count %d\"», co);",
            "}",
            "int «total»() {",
            "    int «row»[LIMIT], «cou» = geti⇥;  →      int row[LIMIT], cou = getint();",
            "    wh⇥cou > 0) {  →      while (cou > 0) {",
            "        if (cou == 3) bre⇥;  →          if (cou == 3) break;",
            "        else",
            "            conti⇥;  →              continue;",
            "        sho⇥geta⇥row), row);  →          show(getarray(row), row);",
            "    }",
            "    ret⇥cou;  →      return cou;",
            "}",
        ],
    );
}

#[test]
fn a_c_program() {
    check(
        "a.c",
        &[
            "#ifndef «N",
            "»#define «N 4",
            "»#else",
            "#endif",
            "#pragma «once",
            "»#inc⇥ <stdio⇥>  →  #include <stdio.h>",
            "#include \"sha⇥\"  →  #include \"shapes.h\"",
            "#define «SQUARE(s) s * s",
            "»#define «NAME \"SQ N\" // N",
            "»#define «LENGTH nul",
            "»#define «CHECK(c) \\",
            "    if (c) \\",
            "        c",
            "»#define «TWO» SQU⇥(N)  →  #define TWO SQUARE(N)",
            "enum «colour» {",
            "    «RED,",
            "    RE",
            "»};",
            "typedef struct «node» {",
            "    int const «co»;",
            "    struct no⇥ *«next»;  →      struct node *next;",
            "} «Node",
            "»;",
            "static Node *«first», (*«fn»)(Node «no»);",
            "int «walk»(Node *const «from») {",
            "    unknown_t «fr»;",
            "    for (int «in» = 0; in < SQU⇥N); in++)  →      for (int in = 0; in < SQUARE(N); in++)",
            "        prin⇥\"%d\", fro⇥->ne⇥->co);  →          printf(\"%d\", from->next->co);",
            "    again:",
            "    do",
            "        from = from->next;",
            "    whi⇥from);  →      while (from);",
            "    swi⇥siz⇥Node)) {  →      switch (sizeof(Node)) {",
            "    cas⇥RED: got⇥ag⇥;  →      case RED: goto again;",
            "    defa⇥: bre⇥;  →      default: break;",
            "    }",
            "    return «'N'» + «1.f»;",
            "}",
        ],
    );
}

#[test]
fn several_open_blocks_and_labels() {
    check(
        "a.c",
        &[
            "struct «point» { int «across»; };",
            "int «walk»(struct point «value») {",
            "    val⇥.acr⇥ = «1»;  →      value.across = 1;",
            "again:",
            "    while (val⇥.acr⇥) {  →      while (value.across) {",
            "        struct point «inner» = val⇥;  →          struct point inner = value;",
            "        if (inn⇥.acr⇥) {  →          if (inner.across) {",
            "            got⇥ag⇥;  →              goto again;",
            "        } else {",
            "            val⇥.acr⇥--;  →              value.across--;",
            "        }",
            "    retry:",
            "        inn⇥.acr⇥++;  →          inner.across++;",
            "done:",
            "        bre⇥;  →          break;",
            "    }",
            "    ret⇥val⇥.acr⇥;  →      return value.across;",
            "}",
        ],
    );
}

#[test]
fn main_is_written_once_however_it_is_started() {
    for (name, keys, parameters) in [
        ("a.sy", "int «m»a⇥", ""),
        ("a.sy", "ma⇥", ""),
        ("a.c", "int mai\n", "void"),
    ] {
        let mut editor = Editor::open(name, "int g;\n|");
        editor.type_keys(&format!("{keys}g = 1;"));
        assert_eq!(
            editor.document.text,
            format!("int g;\nint main({parameters}) {{\n\tg = 1;\n\treturn 0;\n}}")
        );
    }

    for (marked, keys) in [
        ("int main() {}\n|", "int «ma»"),
        ("|", "const int «ma»"),
        ("|", "int a, «ma»"),
        ("void f() {\n|\n}", "int «ma»"),
    ] {
        Editor::open("a.sy", marked).type_keys(keys);
    }
}
