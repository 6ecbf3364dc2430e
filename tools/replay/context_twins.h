/* Platforms, devices, contexts, queues and events.
 * A twin has a PHP function's name and some of its parameters, and makes that call through the C API. */

/* A query's name is 0 where PHP asks for the whole table; `usual` then stands for it. */
#define QUERY(usual) name ? name : usual, 1 << 16, host(1 << 16), NULL

static void cl_get_device_ids(cl_platform_id platform, cl_bitfield device_type)
{
    accepted(clGetDeviceIDs(platform, device_type, MOST, host(MOST * sizeof(cl_device_id)), NULL));
}

static void cl_create_sub_devices(cl_device_id device, Properties properties)
{
    cl_device_id parts[1024] = {0};
    error = clCreateSubDevices(device, properties, 1024, parts, NULL);
    made(DEVICE, parts[0]);
    accepted(parts[0] ? CL_SUCCESS : CL_DEVICE_PARTITION_FAILED);
}

static void cl_get_host_timer(cl_device_id device) { accepted(clGetHostTimer(device, &(cl_ulong){0})); }

static void cl_get_device_and_host_timer(cl_device_id device)
{
    accepted(clGetDeviceAndHostTimer(device, &(cl_ulong){0}, &(cl_ulong){0}));
}

static void cl_create_context(Devices device, Properties properties)
{
    made(CONTEXT, clCreateContext(properties, device.count, device.items, NULL, NULL, &error));
}

static void cl_create_context_from_type(cl_bitfield device_type, Properties properties)
{
    made(CONTEXT, clCreateContextFromType(properties, device_type, NULL, NULL, &error));
}

static void cl_create_command_queue(cl_context context, cl_device_id device, Properties properties)
{
    device = device ? device : first_device(context);
    made(QUEUE, clCreateCommandQueueWithProperties(context, device, (const cl_queue_properties *)properties, &error));
}

static void cl_set_default_device_command_queue(cl_context context, cl_device_id device, cl_command_queue command_queue)
{
    accepted(clSetDefaultDeviceCommandQueue(context, device, command_queue));
}

static void cl_flush(cl_command_queue command_queue) { accepted(clFlush(command_queue)); }

static void cl_finish(cl_command_queue command_queue) { accepted(clFinish(command_queue)); }

static void cl_enqueue_marker(cl_command_queue command_queue, Events wait_for)
{
    accepted(clEnqueueMarkerWithWaitList(command_queue, ORDER));
}

static void cl_enqueue_barrier(cl_command_queue command_queue, Events wait_for)
{
    accepted(clEnqueueBarrierWithWaitList(command_queue, ORDER));
}

/* As in the extension: drivers leave clEnqueueWaitForEvents out, or abort in it. */
static void cl_enqueue_wait_for_events(cl_command_queue command_queue, Events events)
{
    cl_enqueue_barrier(command_queue, events);
}

static void cl_wait_for_events(Events events) { accepted(clWaitForEvents(events.count, events.items)); }

static void cl_get_event_profiling_info(cl_event event, cl_uint name)
{
    accepted(clGetEventProfilingInfo(event, QUERY(CL_PROFILING_COMMAND_END)));
}

static void cl_set_user_event_status(cl_event event, cl_int execution_status)
{
    accepted(clSetUserEventStatus(event, execution_status));
}

static void CL_CALLBACK ignore_event(cl_event event, cl_int status, void *data) {}

static void cl_set_event_callback(cl_event event, cl_int status)
{
    accepted(clSetEventCallback(event, status, ignore_event, NULL));
}
