/* A headset without cameras that holds one gesture until it is terminated: send_gesture URL TOKEN. */
#include <egocast/sender.h>

static void print_event(EgocastEvent event, const char *message, G_GNUC_UNUSED void *user_data) {
    g_print("event %d: %s\n", event, message);
}

int main(int argument_count, char **arguments) {
    gst_init(&argument_count, &arguments);
    g_assert_cmpint(argument_count, ==, 3);
    EgocastSenderConfig config = {arguments[1], arguments[2], "{\"cameras\": {}}", .on_event = print_event};
    EgocastSender *sender = egocast_sender_new(&config, NULL);

    EgocastExpression expression = {.time_s = egocast_get_time_s()};
    expression.hands[EGOCAST_RIGHT] = (EgocastHand){.is_tracked = true, .angles[3][0] = 1};
    egocast_sender_send_expression(sender, &expression);
    EgocastTracking tracking = {.head = {true, true, {2, 1.6, 0}, {0, 0, 0, 1}}};
    tracking.wrists[EGOCAST_RIGHT] = (EgocastPlacement){.has_position = true, .position = {2.2, 1.8, -0.2}};
    while (true) {
        tracking.time_s = egocast_get_time_s();
        egocast_sender_send_tracking(sender, &tracking);
        g_usleep(G_USEC_PER_SEC / 30);
    }
}
