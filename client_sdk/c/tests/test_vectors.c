/* Checks the encoders and the geometry against test_vectors.json, whose path is the only argument. */
#include <json-glib/json-glib.h>
#include <math.h>

#include "expression.h"
#include "messages.h"

typedef struct {
    const char *query; /* A JSONPath that selects the vectors. */
    void (*check_vector)(JsonObject *vector);
} TestCase;

static const double TOLERANCE = 1e-6;
static const double HAND_TOLERANCE = 2e-4; /* The joints are rounded to 1 µm, on bones as short as 15 mm. */
static JsonNode *document;

/* Copy the array at `key` to `values`, and return its length, which is 0 if it is null or absent. */
static guint read_numbers(JsonObject *object, const char *key, double *values) {
    if (!json_object_has_member(object, key) || json_object_get_null_member(object, key)) return 0;
    JsonArray *array = json_object_get_array_member(object, key);
    for (guint index = 0; index < json_array_get_length(array); index++) {
        values[index] = json_array_get_double_element(array, index);
    }
    return json_array_get_length(array);
}

static EgocastPlacement read_placement(JsonObject *object, const char *key) {
    double values[7] = {0};
    guint length = read_numbers(object, key, values);
    return (EgocastPlacement){
        length > 0, length == 7, {values[0], values[1], values[2]}, {values[3], values[4], values[5], values[6]}};
}

static EgocastHand read_hand(JsonObject *object) {
    EgocastHand hand = {.is_tracked = object != NULL};
    if (object) {
        read_numbers(object, "angles", (double *)hand.angles);
        read_numbers(object, "pinch", hand.pinch);
    }
    return hand;
}

static EgocastSide read_side(JsonObject *vector) {
    return g_str_equal(json_object_get_string_member(vector, "side"), "left") ? EGOCAST_LEFT : EGOCAST_RIGHT;
}

/* Compare `bytes`, which this frees, with the vector's `hex` from the byte at `start` on. */
static void assert_bytes_match(GBytes *bytes, JsonObject *vector, gsize start) {
    g_autoptr(GString) hex = g_string_new(NULL);
    const guint8 *data = g_bytes_get_data(bytes, NULL);
    for (gsize index = start; index < g_bytes_get_size(bytes); index++)
        g_string_append_printf(hex, "%02x", data[index]);
    g_assert_cmpstr(hex->str, ==, json_object_get_string_member(vector, "hex") + 2 * start);
    g_bytes_unref(bytes);
}

static void assert_values_match(const double *values, const double *expected, int count, double tolerance) {
    for (int index = 0; index < count; index++)
        g_assert_cmpfloat_with_epsilon(values[index], expected[index], tolerance);
}

static void check_tracking(JsonObject *vector) {
    JsonObject *message = json_object_get_object_member(vector, "message");
    EgocastTracking tracking = {json_object_get_double_member(message, "time_s"),
                                read_placement(message, "head"),
                                {read_placement(message, "left_wrist"), read_placement(message, "right_wrist")}};
    assert_bytes_match(egocast_encode_tracking(&tracking), vector, 0);
}

static void check_ping(JsonObject *vector) {
    JsonObject *message = json_object_get_object_member(vector, "message");
    double offset_s = json_object_get_double_member_with_default(message, "offset_s", NAN);
    assert_bytes_match(egocast_encode_ping(json_object_get_double_member(message, "sent_s"), offset_s), vector, 0);
}

static void check_field(JsonObject *object, const char *key, JsonNode *expected, void *message) {
    GType type = JSON_NODE_HOLDS_VALUE(expected) ? json_node_get_value_type(expected) : G_TYPE_NONE;
    g_autofree char *text = egocast_read_string(message, key);
    double number = egocast_read_number(message, key, -1);
    g_assert_cmpstr(text, ==, type == G_TYPE_STRING ? json_object_get_string_member(object, key) : "");
    g_assert_cmpfloat(number, ==, type == G_TYPE_STRING || type == G_TYPE_NONE ? -1 : json_node_get_double(expected));
}

static void check_server_message(JsonObject *vector) {
    g_autoptr(GString) data = g_string_new(NULL);
    for (const char *hex = json_object_get_string_member(vector, "hex"); *hex; hex += 2) {
        g_string_append_c(data, g_ascii_xdigit_value(hex[0]) << 4 | g_ascii_xdigit_value(hex[1]));
    }
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    g_assert_cmpint(msgpack_unpack_next(&unpacked, data->str, data->len, NULL), ==, MSGPACK_UNPACK_SUCCESS);
    json_object_foreach_member(json_object_get_object_member(vector, "message"), check_field, &unpacked.data);
    msgpack_unpacked_destroy(&unpacked);
}

static void check_capture_time(JsonObject *vector) {
    assert_bytes_match(egocast_encode_capture_time_sei(json_object_get_double_member(vector, "time_s")), vector, 0);
}

static void check_grip(JsonObject *vector) {
    EgocastPlacement grip = read_placement(vector, "grip");
    EgocastPlacement expected = read_placement(vector, "wrist");
    EgocastPlacement wrist = egocast_convert_grip_to_wrist(&grip, read_side(vector));
    double sign = copysign(1, wrist.orientation_xyzw[3] * expected.orientation_xyzw[3]);
    for (int axis = 0; axis < 4; axis++) wrist.orientation_xyzw[axis] *= sign;
    assert_values_match(wrist.position, expected.position, 3, TOLERANCE);
    assert_values_match(wrist.orientation_xyzw, expected.orientation_xyzw, 4, TOLERANCE);
}

static void check_hand(JsonObject *vector) {
    double joints[EGOCAST_HAND_JOINT_COUNT][3] = {0};
    g_assert_false(egocast_measure_hand(joints, EGOCAST_LEFT).is_tracked);
    read_numbers(vector, "webxr_joints", (double *)joints + 3); /* OpenXR's joints are the palm, and then WebXR's. */
    EgocastHand hand = egocast_measure_hand(joints, read_side(vector));
    EgocastHand expected = read_hand(vector);
    g_assert_true(hand.is_tracked);
    assert_values_match((double *)hand.angles, (double *)expected.angles, 2 * EGOCAST_HAND_BONE_COUNT, HAND_TOLERANCE);
    assert_values_match(hand.pinch, expected.pinch, G_N_ELEMENTS(hand.pinch), HAND_TOLERANCE);
}

static void check_expression(JsonObject *vector) {
    EgocastExpression expression = {
        .time_s = json_object_get_double_member(vector, "time_s"),
        .hands = {read_hand(json_object_get_object_member(vector, "left_hand")),
                  read_hand(json_object_get_object_member(vector, "right_hand"))},
    };
    expression.has_face = read_numbers(vector, "face", expression.face);
    expression.has_gaze = read_numbers(vector, "gaze", expression.gaze);
    assert_bytes_match(egocast_encode_expression(&expression), vector, 2); /* A client's member id is 0. */

    EgocastExpression changed = expression;
    changed.gaze[0] += 0.001;
    g_assert_false(egocast_has_expression_changed(&expression, &changed));
    changed.gaze[0] += 0.1;
    g_assert_cmpint(egocast_has_expression_changed(&expression, &changed), ==, expression.has_gaze);
}

static void check_hand_change(JsonObject *vector) {
    EgocastExpression previous = {.hands[EGOCAST_RIGHT] = read_hand(json_object_get_object_member(vector, "previous"))};
    EgocastExpression current = {.hands[EGOCAST_RIGHT] = read_hand(json_object_get_object_member(vector, "current"))};
    bool has_changed = json_object_get_boolean_member(vector, "has_changed");
    g_assert_cmpint(egocast_has_expression_changed(&previous, &current), ==, has_changed);
}

static void run_test_case(const void *data) {
    const TestCase *test_case = data;
    g_autoptr(JsonNode) matches = json_path_query(test_case->query, document, NULL);
    JsonArray *vectors = json_node_get_array(matches);
    g_assert_cmpuint(json_array_get_length(vectors), >, 0);
    for (guint index = 0; index < json_array_get_length(vectors); index++) {
        test_case->check_vector(json_array_get_object_element(vectors, index));
    }
}

int main(int argument_count, char **arguments) {
    static const TestCase test_cases[] = {
        {"$.tracking[*]", check_tracking},
        {"$.client_messages[0,1]", check_ping},
        {"$.server_messages[*]", check_server_message},
        {"$.capture_times[*]", check_capture_time},
        {"$.grips[*]", check_grip},
        {"$.expression.hands[*]", check_hand},
        {"$.expression.records[*]", check_expression},
        {"$.expression.hand_changes[*]", check_hand_change},
    };
    g_test_init(&argument_count, &arguments, NULL);
    g_autofree char *text = NULL;
    g_assert_true(argument_count == 2 && g_file_get_contents(arguments[1], &text, NULL, NULL));
    document = json_from_string(text, NULL);
    for (size_t index = 0; index < G_N_ELEMENTS(test_cases); index++) {
        g_autofree char *path = g_strconcat("/", test_cases[index].query, NULL);
        g_test_add_data_func(path, &test_cases[index], run_test_case);
    }
    return g_test_run();
}
