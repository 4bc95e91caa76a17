/* Evaluates a formula as it parses it, by precedence climbing. Formulas and conditions share the
 * comparisons and the logical operators. Only formulas have arithmetic, and only conditions
 * may compare bare words. */
#include "script/language/formula.h"

#include "base/memory.h"
#include "formats/text/text.h"
#include "script/language/look_ahead.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ScriptFormula *formula;
    const char *cursor;
    bool is_condition;
} Parser;

typedef struct {
    const char *symbol;
    int precedence;
    MdOperation operation;
} Operator;

/* All group from the left, '^' too, and a sign binds more tightly than any. Arithmetic starts at
 * this precedence. */
enum { ARITHMETIC = 5 };
static const Operator operators[] = {
    {"||", 1, MD_OP_OR},       {"|^", 1, MD_OP_EITHER},   {"&&", 2, MD_OP_AND},
    {"==", 3, MD_OP_EQUAL},    {"!=", 3, MD_OP_UNEQUAL},  {"<=", 4, MD_OP_AT_MOST},
    {">=", 4, MD_OP_AT_LEAST}, {"<", 4, MD_OP_LESS},      {">", 4, MD_OP_GREATER},
    {"+", 5, MD_OP_ADD},       {"-", 5, MD_OP_SUBTRACT},  {"*", 6, MD_OP_MULTIPLY},
    {"/", 6, MD_OP_DIVIDE},    {"%", 6, MD_OP_REMAINDER}, {"^", 7, MD_OP_POWER}};

#define COMPUTE_HINT "; a condition only compares, so compute inside $(...)"

static Status parse_binary(Parser *parser, int least_precedence, ScriptValue *value);
static Status parse_unary(Parser *parser, ScriptValue *value);

/* How many bytes the symbol takes if it comes next, else 0. */
static size_t peek(Parser *parser, const char *symbol) {
    parser->cursor += strspn(parser->cursor, FORMAT_BLANKS);
    if (*symbol == '-') return format_text_scan_minus(parser->cursor);
    return strncmp(parser->cursor, symbol, strlen(symbol)) ? 0 : strlen(symbol);
}

static bool accept(Parser *parser, const char *symbol) {
    size_t length = peek(parser, symbol);
    parser->cursor += length;
    return length;
}

static Status fail_to_find(const Parser *parser, const char *wanted) {
    if (!*parser->cursor) return BAD_INPUT("%s is missing at the end", wanted);
    const char *hint = "";
    if (*parser->cursor == '$') hint = "; within a formula, write v_name for a variable";
    if (*parser->cursor == ',') hint = "; numbers take a decimal point, not a comma";
    if (parser->is_condition && strchr("+-*/%^", *parser->cursor)) hint = COMPUTE_HINT;
    return BAD_INPUT("expected %s at '%.20s'%s", wanted, parser->cursor, hint);
}

static Status expect(Parser *parser, const char *symbol, const char *wanted) {
    return accept(parser, symbol) ? STATUS_OK : fail_to_find(parser, wanted);
}

static Status check_number(const ScriptValue *value) {
    if (!value->word) return STATUS_OK;
    return BAD_INPUT("'%.*s' is a word where a number is needed" COMPUTE_HINT,
                     value->length < 80 ? value->length : 80, value->word);
}

/* The result replaces the left operand. */
static Status apply(const Parser *parser, const Operator *operation, ScriptValue *left,
                    const ScriptValue *right) {
    const char *symbol = operation->symbol;
    if (left->word && right->word && format_is_among(symbol, "== !=")) {
        bool same =
            left->length == right->length && !memcmp(left->word, right->word, (size_t)left->length);
        *left = (ScriptValue){.number = same == (*symbol == '=')};
        return STATUS_OK;
    }
    TRY(check_number(left));
    TRY(check_number(right));
    const double a = left->number, b = right->number;
    *left = script_formula_operate(parser->formula, operation->operation,
                                   (ScriptValue[]){*left, *right});
    if (left->varies || isnan(a) || isnan(b) || isfinite(left->number)) return STATUS_OK;
    if (b == 0) return BAD_INPUT("division by zero");
    return BAD_INPUT("%g %s %g has no finite value", a, symbol, b);
}

/* NOLINTBEGIN(misc-no-recursion): parse_unary bounds the depth */

static Status parse_numbers_call(Parser *parser, const char *function, ScriptValue *result) {
    int count = 0;
    TRY(script_formula_arity(function, &count));
    ScriptValue arguments[SCRIPT_MAX_ARGUMENTS] = {{0}};
    for (int i = 0; i < count; i++) {
        TRY(parse_binary(parser, 0, &arguments[i]));
        if (!accept(parser, i + 1 < count ? "," : ")"))
            return BAD_INPUT("%s() takes %d argument%s, and then a ')'", function, count,
                             count > 1 ? "s" : "");
    }
    return script_formula_call(parser->formula, function, arguments, result);
}

static Status parse_names_call(Parser *parser, const char *function, ScriptValue *result) {
    char *names = BASE_NEW(char, strcspn(parser->cursor, ")") + 1), *end = names;
    while (!peek(parser, ")") && *parser->cursor) *end++ = *parser->cursor++;
    Status status = expect(parser, ")", "a ')'");
    if (!status) status = script_formula_call_names(parser->formula, function, names, result);
    free(names);
    return status;
}

/* A name with any indices, such as c_msd[4], or a call. */
static Status parse_name(Parser *parser, ScriptValue *result) {
    size_t length = format_text_scan_name(parser->cursor);
    if (!length) return fail_to_find(parser, "a value");
    while (parser->cursor[length] == '[') {
        length += strcspn(parser->cursor + length, "]");
        length += parser->cursor[length] == ']';
    }
    char *name = base_format("%.*s", (int)length, parser->cursor);
    parser->cursor += length;
    Status status = STATUS_OK;
    if (!accept(parser, "("))
        status = script_formula_name(parser->formula, name, result);
    else if (script_formula_takes_names(name))
        status = parse_names_call(parser, name, result);
    else
        status = parse_numbers_call(parser, name, result);
    free(name);
    return status;
}

/* In a condition: a number or, failing that, a word. */
static Status parse_bare_word(Parser *parser, ScriptValue *value) {
    size_t length = strcspn(parser->cursor, FORMAT_BLANKS "()!=<>&|");
    if (!length) return fail_to_find(parser, "a value");
    size_t digits = format_text_scan_double(parser->cursor, &value->number);
    if (digits && digits < length && strchr("+-*/%^,", parser->cursor[digits])) length = digits;
    if (digits != length) *value = (ScriptValue){.word = parser->cursor, .length = (int)length};
    parser->cursor += length;
    return STATUS_OK;
}

static Status parse_primary(Parser *parser, ScriptValue *value) {
    if (accept(parser, "(")) {
        TRY(parse_binary(parser, 0, value));
        return expect(parser, ")", "a ')'");
    }
    if (parser->is_condition) return parse_bare_word(parser, value);
    size_t length = format_text_scan_double(parser->cursor, &value->number);
    if (!length) return parse_name(parser, value);
    parser->cursor += length;
    return isfinite(value->number) ? STATUS_OK : BAD_INPUT("a number is too large");
}

static Status parse_signed(Parser *parser, ScriptValue *value) {
    bool minus = !parser->is_condition && accept(parser, "-");
    if (!minus && !accept(parser, "!")) return parse_primary(parser, value);
    TRY(parse_unary(parser, value));
    TRY(check_number(value));
    *value = script_formula_operate(parser->formula, minus ? MD_OP_NEGATE : MD_OP_NOT, value);
    return STATUS_OK;
}

/* All nesting passes through here, including that of one variable in another. */
static Status parse_unary(Parser *parser, ScriptValue *value) {
    Script *script = parser->formula->session->script;
    if (script->formula_depth == SCRIPT_MAX_FORMULA_DEPTH)
        return BAD_INPUT("the formula is nested deeper than the limit of %d",
                         SCRIPT_MAX_FORMULA_DEPTH);
    script->formula_depth++;
    Status status = parse_signed(parser, value);
    script->formula_depth--;
    return status;
}

/* The operator that comes next, or NULL. */
static const Operator *peek_operator(Parser *parser) {
    for (int k = 0; k < BASE_LENGTH(operators); k++) {
        if (parser->is_condition && operators[k].precedence >= ARITHMETIC) break;
        if (peek(parser, operators[k].symbol)) return &operators[k];
    }
    return NULL;
}

static Status parse_binary(Parser *parser, int least_precedence, ScriptValue *value) {
    TRY(parse_unary(parser, value));
    for (;;) {
        const Operator *operation = peek_operator(parser);
        if (!operation || operation->precedence < least_precedence) return STATUS_OK;
        accept(parser, operation->symbol);
        ScriptValue right = {0};
        TRY(parse_binary(parser, operation->precedence + 1, &right));
        TRY(apply(parser, operation, value, &right));
    }
}

/* NOLINTEND(misc-no-recursion) */

static Status parse_whole(Parser *parser, ScriptValue *value) {
    *value = (ScriptValue){0};
    TRY(parse_binary(parser, 0, value));
    if (*parser->cursor) return fail_to_find(parser, "an operator");
    return check_number(value);
}

static Status read_text(ScriptFormula *formula, const char *text, bool is_condition,
                        ScriptValue *value) {
    static const char context[] = "in '";
    Script *script = formula->session->script;
    *value = (ScriptValue){.number = (double)NAN};
    if (script_look_ahead_is_unknown(script, text)) return STATUS_OK;
    if (!script->formula_depth) script->formula_references = 0;
    Parser parser = {formula, text, is_condition};
    Status status = parse_whole(&parser, value);
    /* If formulas are nested, name only the innermost. */
    if (!status || !strncmp(status->message, context, strlen(context))) return status;
    return base_status_prefix(status, "%s%.60s%s': ", context, text,
                              strlen(text) > 60 ? "..." : "");
}

Status script_formula_read(ScriptFormula *formula, const char *text, ScriptValue *value) {
    return read_text(formula, text, false, value);
}

static Status evaluate(DriverSession *session, const char *text, bool is_condition,
                       double *number) {
    ScriptValue value;
    Status status = read_text(&(ScriptFormula){.session = session}, text, is_condition, &value);
    *number = value.number;
    return status;
}

Status script_formula_evaluate(DriverSession *session, const char *text, double *value) {
    return evaluate(session, text, false, value);
}

Status script_formula_decide(DriverSession *session, const char *text, double *value) {
    TRY(evaluate(session, text, true, value));
    if (!isnan(*value)) *value = *value != 0;
    return STATUS_OK;
}
