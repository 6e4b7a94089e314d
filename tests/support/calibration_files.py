"""One fisheye lens and one pinhole lens, in each file format that calibration tools write."""

import io
import json

import cv2
import numpy as np
import yaml

SIZE = (640, 480)
INTRINSICS = [210.0, 208.0, 318.0, 243.0]
MATRIX = np.array([[210.0, 0, 318], [0, 208, 243], [0, 0, 1]])
FLAT_MATRIX = MATRIX.ravel().tolist()
FISHEYE_DISTORTION = [0.01, -0.02, 0.003, -1e-05]
PINHOLE_DISTORTION = [-0.1, 0.02, 1e-05, -0.001, 0.003]

ROS_FISHEYE = {
    "image_width": 640,
    "image_height": 480,
    "camera_matrix": {"rows": 3, "cols": 3, "data": FLAT_MATRIX},
    "distortion_model": "equidistant",
    "distortion_coefficients": {"rows": 1, "cols": 4, "data": FISHEYE_DISTORTION},
}
KALIBR_FISHEYE = {
    "camera_model": "pinhole",
    "intrinsics": INTRINSICS,
    "distortion_model": "equidistant",
    "distortion_coeffs": FISHEYE_DISTORTION,
    "resolution": list(SIZE),
}
NAMED_INTRINSICS = dict(zip(("fx", "fy", "cx", "cy"), INTRINSICS, strict=True))
NAMED_FISHEYE_DISTORTION = dict(zip(("k1", "k2", "k3", "k4"), FISHEYE_DISTORTION, strict=True))
NAMED_PINHOLE_DISTORTION = dict(zip(("k1", "k2", "p1", "p2", "k3"), PINHOLE_DISTORTION, strict=True))
TOPIC_ECHO = f"""header:
  frame_id: "camera"
height: 480
width: 640
distortion_model: "equidistant"
D: {FISHEYE_DISTORTION}
K: {FLAT_MATRIX}
roi: {{x_offset: 0, y_offset: 0, height: 0, width: 0, do_rectify: False}}
---
"""


def format_file_storage(suffix=".yml", flags=0, **fields):
    storage = cv2.FileStorage(suffix, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY | flags)
    storage.writeComment("written by a test")
    for name, value in ({"image_width": 640, "image_height": 480} | fields).items():
        storage.write(name, np.array([value]) if isinstance(value, list) else value)
    return storage.releaseAndGetString()


def format_npz(**arrays):
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def format_camchain(*cameras):
    return yaml.safe_dump({f"cam{index}": camera for index, camera in enumerate(cameras)})


def format_basalt(camera_type, parameters, positions=((0, 0, 0),)):
    poses = [{"px": x, "py": y, "pz": z, "qx": 0, "qy": 0, "qz": 0, "qw": 1} for x, y, z in positions]
    lenses = [{"camera_type": camera_type, "intrinsics": NAMED_INTRINSICS | parameters}] * len(poses)
    return json.dumps({"value0": {"T_imu_cam": poses, "intrinsics": lenses, "resolution": [SIZE] * len(poses)}})


def format_camodocal(model_type, **groups):
    lines = ["%YAML:1.0", "---", f"model_type: {model_type}", "image_width: 640", "image_height: 480"]
    for group_name, parameters in groups.items():
        lines += [f"{group_name}_parameters:", *(f"   {name}: {value}" for name, value in parameters.items())]
    return "\n".join(lines)


def format_orb_slam(camera_type, parameters, prefix="Camera1"):
    lines = ["%YAML:1.0", f'Camera.type: "{camera_type}"', "Camera.width: 640", "Camera.height: 480"]
    return "\n".join(lines + [f"{prefix}.{name}: {value}" for name, value in (NAMED_INTRINSICS | parameters).items()])


def join_numbers(values):
    return " ".join(map(str, values))


def format_kalibr_model(model, shape, distortion_model="none", coefficients=()):
    camera = {"camera_model": model, "intrinsics": [*shape, *INTRINSICS], "distortion_model": distortion_model}
    return format_camchain(KALIBR_FISHEYE | camera | {"distortion_coeffs": list(coefficients)})


def format_ros(**changes):
    return yaml.safe_dump({key: value for key, value in (ROS_FISHEYE | changes).items() if value is not None})


OPENCV_FISHEYE = {"camera_matrix": MATRIX, "distortion_coefficients": FISHEYE_DISTORTION, "fisheye_model": 1}
FISHEYE_FILES = {
    "OpenCV YAML": format_file_storage(".yml", **OPENCV_FISHEYE),
    "OpenCV XML": format_file_storage(".xml", **OPENCV_FISHEYE),
    "OpenCV JSON": format_file_storage(".json", **OPENCV_FISHEYE),
    "OpenCV base64": format_file_storage(".yml", cv2.FILE_STORAGE_BASE64, **OPENCV_FISHEYE),
    "OpenCV with corners": format_file_storage(image_points=np.ones((40, 54, 1, 2), np.float32), **OPENCV_FISHEYE),
    "OpenCV with CR line ends": format_file_storage(**OPENCV_FISHEYE).replace("\n", "\r"),
    "ROS": yaml.safe_dump(ROS_FISHEYE),
    "ROS saved on Windows": "\ufeff" + yaml.safe_dump(ROS_FISHEYE).replace("\n", "\r\n"),
    "ROS with Latin-1 comment": ("# 190°\n" + yaml.safe_dump(ROS_FISHEYE)).encode("latin-1"),
    "rostopic echo, interrupted": TOPIC_ECHO * 2 + "D: [0.0",
    "Python tuples": yaml.dump(KALIBR_FISHEYE | {"resolution": SIZE}),
    "Kalibr": format_camchain(KALIBR_FISHEYE),
    "Basalt": format_basalt("kb4", NAMED_FISHEYE_DISTORTION),
    "CamOdoCal": format_camodocal(
        "KANNALA_BRANDT",
        projection=dict(
            zip(("k2", "k3", "k4", "k5", "mu", "mv", "u0", "v0"), FISHEYE_DISTORTION + INTRINSICS, strict=True)
        ),
    ),
    "ORB-SLAM": format_orb_slam("KannalaBrandt8", NAMED_FISHEYE_DISTORTION),
    "COLMAP": f"# Camera list\n1 OPENCV_FISHEYE 640 480 210 208 318.5 243.5 {join_numbers(FISHEYE_DISTORTION)}\n",
    "Gyroflow": json.dumps(
        {
            "camera_model": "HERO8 Black",
            "calib_dimension": {"w": 640, "h": 480},
            "input_horizontal_stretch": 1.0,
            "digital_lens": None,
            "fisheye_params": {"camera_matrix": MATRIX.tolist(), "distortion_coeffs": FISHEYE_DISTORTION},
        }
    ),
    "npz with height first": format_npz(K=MATRIX, D=FISHEYE_DISTORTION, dim=SIZE[::-1], model="fisheye"),
}
PINHOLE_FILES = {
    "OpenCV": format_file_storage(cameraMatrix=MATRIX, distCoeffs=PINHOLE_DISTORTION),
    "transposed matrix": format_file_storage(IntrinsicMatrix=MATRIX.T.copy(), distortion=PINHOLE_DISTORTION),
    "npz with pickled poses": format_npz(
        mtx=MATRIX, dist=[PINHOLE_DISTORTION], image_size=SIZE, rvecs=np.array([[1], [2, 3]], object)
    ),
    "ROS INI": "# oST version 5.0 parameters\n[image]\nwidth\n640\nheight\n480\n[narrow_stereo]\ncamera matrix\n"
    f"210 0 318\n0 208 243\n0 0 1\ndistortion\n{join_numbers(PINHOLE_DISTORTION)}\n",
    "ORB-SLAM 2": format_orb_slam("PinHole", NAMED_PINHOLE_DISTORTION, "Camera"),
    "named fields": json.dumps({"width": 640, "height": 480} | NAMED_INTRINSICS | NAMED_PINHOLE_DISTORTION),
    "MATLAB": json.dumps(
        {
            "ImageSize": [480, 640],
            "IntrinsicMatrix": [[210, 0, 0], [0, 208, 0], [319, 244, 1]],
            "RadialDistortion": [-0.1, 0.02, 0.003],
            "TangentialDistortion": [1e-05, -0.001],
        }
    ),
}


POLYNOMIAL = [-180.0, 0, 1.9e-3, -1.1e-6, 9e-9]
CENTER = [323.25, 241.5]
STRETCH_MATRIX = np.array([[1, -0.0003], [0.0002, 1.004]])
SCARAMUZZA_JSON = {"size": SIZE, "polynomialC2W": POLYNOMIAL, "affine": [1.004, 0.0002, -0.0003]}
SCARAMUZZA_FILES = {
    "OCamCalib": f"#polynomial\n\n5 {join_numbers(POLYNOMIAL)}\n\n#inverse\n2 280 150\n#center\n241.5 323.25\n"
    "1.004 0.0002 -0.0003\n480 640\n",
    "JSON with center": json.dumps(SCARAMUZZA_JSON | {"image_center": CENTER}, indent="\t"),
    "JSON with matrix": json.dumps(
        SCARAMUZZA_JSON | {"intrinsic": [[500, 0, 323.25, 0], [0, 500, 241.5, 0], [0, 0, 1, 0], [0, 0, 0, 1]]}
    ),
    "MATLAB": json.dumps(
        {
            "MappingCoefficients": [180.0, -1.9e-3, 1.1e-6, -9e-9],
            "ImageSize": [480, 640],
            "DistortionCenter": [324.25, 242.5],
            "StretchMatrix": STRETCH_MATRIX.tolist(),
        }
    ),
}
