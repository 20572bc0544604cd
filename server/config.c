#include "config.h"

#include "access.h"
#include "machine.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct flag {
    const char *name, *placeholder; /* no placeholder for a switch */
    bool (*parse)(void *field, const char *text, const struct flag *definition);
    size_t offset;
    uint64_t low, high;
    const char *help;
} flag;

static bool parse_text(void *field, const char *text, const flag *definition) {
    (void)definition;
    *(const char **)field = text;
    return *text != '\0';
}

static bool parse_count(void *field, const char *text, const flag *definition) {
    uint64_t *count = field;
    return catenc_text_to_count(count, catenc_text_of(text)) && *count >= definition->low && *count <= definition->high;
}

static bool parse_size(void *field, const char *text, const flag *definition) {
    static const char units[] = "KMG";
    uint64_t *bytes = field;
    const size_t digits = strspn(text, "0123456789");
    const char *unit = text[digits] ? strchr(units, toupper((unsigned char)text[digits])) : NULL;
    const int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (text[digits + (unit != NULL)] || !catenc_text_to_count(bytes, (catenc_text){text, digits}) ||
        *bytes > definition->high >> shift)
        return false;
    *bytes <<= shift;
    return *bytes >= definition->low;
}

static bool parse_switch(void *field, const char *text, const flag *definition) {
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes", "off", "on"};
    (void)definition;
    for (size_t i = 0; i < CATENC_COUNT(words); i++) {
        *(bool *)field = i % 2;
        if (strcasecmp(text, words[i]) == 0)
            return true;
    }
    return false;
}

static bool parse_ref(void *field, const char *text, const flag *definition) {
    catenc_error ignored;
    (void)definition;
    return catenc_ref_parse(field, catenc_text_of(text), &ignored) == CATENC_OK;
}

#define ANY_SIZE 1, UINT64_C(1) << 53

static const flag flags[] = {
    {"host", "ADDRESS", parse_text, offsetof(config, host), 0, 0, "address to listen on (127.0.0.1)"},
    {"port", "NUMBER", parse_count, offsetof(config, port), 0, 65535, "port to listen on, up to 65535 (8080)"},
    {"data-dir", "FOLDER", parse_text, offsetof(config, data_dir), 0, 0, "where models are stored (./data)"},
    {"threads", "NUMBER", parse_count, offsetof(config, threads), 1, 1024,
     "threads that serve, 1 to 1024 (the usable cores)"},
    {"max-body", "SIZE", parse_size, offsetof(config, max_body), ANY_SIZE,
     "largest request or reply, in bytes, K, M or G (2G)"},
    {"max-memory", "SIZE", parse_size, offsetof(config, max_memory), ANY_SIZE,
     "for loaded models and running fits, in bytes, K, M or G (half of the memory)"},
    {"timeout", "SECONDS", parse_count, offsetof(config, timeout), 1, 86400,
     "how long a client may be idle, 1 to 86400 (30)"},
    {"default-model", "REF", parse_ref, offsetof(config, default_model), 0, 0,
     "the model that /invocations serves, such as churn@prod"},
    {"read-only", NULL, parse_switch, offsetof(config, read_only), 0, 0, "refuse writes, as a replica does"},
    {"no-auth", NULL, parse_switch, offsetof(config, no_auth), 0, 0, "listen beyond loopback without a key"},
};

void config_print_help(void) {
    puts("catenc turns categorical fields into model features, over HTTP.\n\n"
         "Usage: catenc [serve] [FLAGS]   serve\n"
         "       catenc health [FLAGS]    exit 0 if the local server is ready\n"
         "       catenc --help | --version\n\n"
         "Each flag has an environment twin, such as CATENC_DATA_DIR for --data-dir; the flag wins.\n");
    for (const flag *each = flags; each < flags + CATENC_COUNT(flags); each++)
        printf("  --%s %-*s%s\n", each->name, 22 - (int)strlen(each->name), each->placeholder ? each->placeholder : "",
               each->help);
    puts("\nKeys come from the environment only, directly or as NAME_FILE:\n"
         "  CATENC_API_KEY           allows everything\n"
         "  CATENC_READ_KEY          allows whatever changes nothing");
}

static catenc_status apply(config *out, const flag *definition, const char *source, const char *text,
                           catenc_error *error) {
    if (!text || !definition->parse((char *)out + definition->offset, text, definition))
        return CATENC_FAIL(error, CATENC_INVALID_SPEC, "%s needs %s: %s.", source,
                           definition->placeholder ? "a valid value" : "true or false", definition->help);
    return CATENC_OK;
}

static catenc_status read_twin(config *out, const flag *definition, catenc_error *error) {
    char name[32] = "CATENC_";
    for (const char *at = definition->name; *at; at++)
        name[strlen(name)] = (char)(*at == '-' ? '_' : toupper(*at));
    const char *text = getenv(name);
    /* Kubernetes sets CATENC_PORT=tcp://... in every pod beside a service named catenc. */
    if (!text || !*text || strncmp(text, "tcp://", 6) == 0)
        return CATENC_OK;
    return apply(out, definition, name, text, error);
}

static catenc_status read_flag(config *out, bool *given, char ***argument, catenc_error *error) {
    const char *word = **argument, *name = word + strspn(word, "-");
    catenc_nearest nearest = {.typed = {name, strcspn(name, "=")}};
    const char *value = name[nearest.typed.length] ? name + nearest.typed.length + 1 : NULL;
    for (size_t i = 0; i < CATENC_COUNT(flags); i++) {
        catenc_nearest_offer(&nearest, flags[i].name);
        if (name != word + 2 || !catenc_text_is(nearest.typed, flags[i].name))
            continue;
        given[i] = true;
        return apply(out, &flags[i], word, value ? value : flags[i].placeholder ? *++*argument : "true", error);
    }
    return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                       "There is no flag or command \"%.*s\": the nearest is --%s. See catenc --help.",
                       (int)strcspn(word, "="), word, nearest.best);
}

static catenc_status read_key(access_key *out, const char *name, catenc_error *error) {
    char file_variable[32], line[4096];
    (void)snprintf(file_variable, sizeof file_variable, "%s_FILE", name);
    const char *path = getenv(file_variable), *key = getenv(name);
    if (path && *path) {
        if (key && *key)
            return CATENC_FAIL(error, CATENC_INVALID_SPEC, "Set %s or %s, not both.", name, file_variable);
        FILE *file = fopen(path, "re");
        if (!file)
            return CATENC_FAIL(error, CATENC_INVALID_SPEC, "Cannot read %s: %s.", file_variable, strerror(errno));
        key = fgets(line, sizeof line, file);
        (void)fclose(file);
        if (!key || !access_key_from(out, key + (strncmp(key, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0)))
            return CATENC_FAIL(error, CATENC_INVALID_SPEC, "The first line of %s holds no key.", file_variable);
    } else if (key) {
        access_key_from(out, key);
    }
    return CATENC_OK;
}

static bool read_command(config *out, const char *word) {
    static const char *const commands[] = {"serve", "health", "--help", "--version"};
    for (size_t i = 0; i < CATENC_COUNT(commands); i++) {
        if (strcmp(strcmp(word, "-h") == 0 ? "--help" : word, commands[i]) == 0) {
            out->command = i > out->command ? (unsigned)i : out->command;
            return true;
        }
    }
    return false;
}

catenc_status config_read(config *out, int argument_count, char **arguments, catenc_error *error) {
    bool given[CATENC_COUNT(flags)] = {false};
    *out = (config){.command = COMMAND_SERVE,
                    .host = "127.0.0.1",
                    .data_dir = "./data",
                    .port = 8080,
                    .threads = machine_cores(),
                    .max_body = UINT64_C(2) << 30,
                    .max_memory = machine_memory() / 2,
                    .timeout = 30};
    for (char **argument = arguments + 1; argument < arguments + argument_count; argument++)
        if (!read_command(out, *argument))
            CATENC_TRY(read_flag(out, given, &argument, error));
    for (size_t i = 0; i < CATENC_COUNT(flags) && out->command < COMMAND_HELP; i++)
        if (!given[i])
            CATENC_TRY(read_twin(out, &flags[i], error));
    if (out->command != COMMAND_SERVE)
        return CATENC_OK;
    CATENC_TRY(read_key(&out->api_key, "CATENC_API_KEY", error));
    return read_key(&out->read_key, "CATENC_READ_KEY", error);
}
